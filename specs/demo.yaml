# What `reportgen build` runs without a spec. Every input comes with the package.
title: reportgen demo
description: >-
  The two questions that reportgen answers: which proteins of a network form a complex, and whether the interface
  between two chains is real, lasting or passing. The network and the screened structures are simulated; the studies of
  interfaces and hot spots use real data.

experiments:
  ranking:
    kind: complex-ranking
    title: Ranking the trimers of a simulated network
    <<: &simulated
      network: bundled:simulated_network.tsv
      complexes: bundled:simulated_complexes.tsv
      domains: bundled:simulated_domains.tsv
    repeats: 3

  complex-map:
    kind: complex-ranking
    title: Complexes of every size in a simulated network
    <<: *simulated
    size: any
    repeats: 2

  trimers:
    kind: complex-classification
    title: The trimer paper's study on a simulated network
    <<: *simulated
    repeats: 5

  contacts:
    kind: interface-classification
    title: Real interface or crystal contact, on held-out structures
    features: bundled:interface_contacts.tsv.gz
    credit: >-
      Structures: the wwPDB. Labels: the entries' own assembly records, the ELIXIR benchmark (Schweke et al. 2023),
      EPPIC's MANY and DCbio lists, Docking Benchmark 5.5, Dockground 4, the PRODIGY affinity set and Zellner et al.;
      the rest are model-labelled or model-recalled.

  interfaces:
    kind: interface-classification
    title: The interface paper's method, on 832 real interfaces
    features: bundled:interfaces.tsv.gz
    credit: >-
      Structures: the wwPDB. Labels: Docking Benchmark 5.5, Dockground 4, the PRODIGY affinity set, the ELIXIR
      benchmark (Schweke et al. 2023) and Zellner et al.; the rest are model-labelled or model-recalled.
    repeats: 1
    inner_folds: 2
    l1: [0, 0.2]

  screen:
    kind: interface-screen
    title: Screening a folder of simulated structures
    structures: [bundled:simulated_structures, bundled:simulated_prediction]

  hot-spots:
    kind: alanine-scan
    title: Hot spots, against measured alanine scans
    mutations: bundled:alanine_scans.tsv.gz
    compare: [FoldX]
    credit: >-
      Measurements: SKEMPI 2.0 (Jankauskaitė et al. 2019, CC BY 4.0). Structures: the wwPDB. FoldX's estimates: as
      published with UEP (github.com/pepamengual/UEP).

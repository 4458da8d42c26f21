# Both papers on real data. `reportgen fetch --data inputs` downloads the yeast files; then:
#   reportgen build specs/papers.yaml --data inputs
title: Small complexes and their interfaces
description: >-
  Two published methods, rebuilt from their equations and tested again on real data. One finds the trimers of the
  yeast interaction network; the other tells obligate interfaces from transient ones.

experiments:
  trimers:
    kind: complex-classification
    title: Telling yeast trimers from parts of larger complexes
    <<: &yeast
      network: yeast/wiphi.tsv.gz
      complexes: yeast/CYC2008_complex.tab
      domains: yeast/pfam.tsv.gz
      names: yeast/SGD_features.tab
      credit: >-
        Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008 (Pu et al.
        2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years after the paper.
    methods: [svm, svm+svm, svm+rvm]
    alpha: [0, 0.5]
    negatives: 100
    folds: 10
    repeats: 10
    seed: 0

  dimers:
    kind: complex-classification
    title: The same study for dimers
    <<: *yeast
    size: 2
    negatives: all
    repeats: 3

  complex-map:
    kind: complex-ranking
    title: The complexes of the whole network, of every size
    <<: *yeast
    size: any
    rows: 500

  trimer-ranking:
    kind: complex-ranking
    title: Ranking the trimers of the whole network
    <<: *yeast
    top: 54                             # as many as NWE predicts in the paper

  dimer-ranking:
    kind: complex-ranking
    title: Ranking the dimers of the whole network
    <<: *yeast
    size: 2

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

  hot-spots:
    kind: alanine-scan
    title: Hot spots, against measured alanine scans
    mutations: bundled:alanine_scans.tsv.gz
    compare: [FoldX]
    credit: >-
      Measurements: SKEMPI 2.0 (Jankauskaitė et al. 2019, CC BY 4.0). Structures: the wwPDB. FoldX's estimates: as
      published with UEP (github.com/pepamengual/UEP).

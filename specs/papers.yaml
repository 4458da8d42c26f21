# The committed site, on real data. `reportgen fetch --data inputs` downloads the yeast files; then:
#   reportgen build specs/papers.yaml --data inputs
title: Protein complexes and their interfaces
description: >-
  Most proteins work in complexes. This site asks which proteins of yeast form one, whether the contact between two
  chains in a 3D structure is real and lasting, and which residues hold it together. It shows this project's own
  methods first. Then it rebuilds two published methods from their equations, and tests their claims again.

experiments:
  complex-map:
    kind: complex-ranking
    title: The complexes of the yeast network, of every size
    <<: &yeast
      network: yeast/wiphi.tsv.gz
      complexes: yeast/CYC2008_complex.tab
      domains: yeast/pfam.tsv.gz
      names: yeast/SGD_features.tab
      credit: >-
        Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008 (Pu et al.
        2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years after the trimer paper.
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

  hot-spots:
    kind: alanine-scan
    title: Hot spots, against measured alanine scans
    mutations: bundled:alanine_scans.tsv.gz
    compare: [FoldX]
    credit: >-
      Measurements: SKEMPI 2.0 (Jankauskaitė et al. 2019, CC BY 4.0). Structures: the wwPDB. FoldX's estimates: as
      published with UEP (github.com/pepamengual/UEP).

  trimers:
    kind: complex-classification
    title: "The trimer paper's method: trimers against parts of larger complexes"
    <<: *yeast
    methods: [svm, svm+svm, svm+rvm]
    alpha: [0, 0.5]
    negatives: 100
    folds: 10
    repeats: 10
    seed: 0

  dimers:
    kind: complex-classification
    title: The trimer paper's method, for dimers
    <<: *yeast
    size: 2
    negatives: all
    repeats: 3

  interfaces:
    kind: interface-classification
    title: The interface paper's method, on 832 real interfaces
    features: bundled:interfaces.tsv.gz
    credit: >-
      Structures: the wwPDB. Labels: Docking Benchmark 5.5, Dockground 4, the PRODIGY affinity set, the ELIXIR
      benchmark (Schweke et al. 2023) and Zellner et al.; the rest are model-labelled or model-recalled.

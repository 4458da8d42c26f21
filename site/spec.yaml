title: Small complexes and their interfaces
description: Two published methods, rebuilt from their equations and tested again on real data. One finds
  the trimers of the yeast interaction network; the other tells obligate interfaces from transient ones.
experiments:
  trimers:
    kind: complex-classification
    title: Telling yeast trimers from parts of larger complexes
    credit: 'Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008
      (Pu et al. 2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years
      after the paper.'
    simulated: false
    network: yeast/wiphi.tsv.gz
    complexes: yeast/CYC2008_complex.tab
    domains: yeast/pfam.tsv.gz
    names: yeast/SGD_features.tab
    columns: []
    complex_columns: []
    domain_columns: []
    size: 3
    methods:
    - svm
    - svm+svm
    - svm+rvm
    alpha:
    - 0.0
    - 0.5
    C: 1.0
    standardise: false
    negatives: 100
    folds: 10
    repeats: 10
    seed: 0
  dimers:
    kind: complex-classification
    title: The same study for dimers
    credit: 'Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008
      (Pu et al. 2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years
      after the paper.'
    simulated: false
    network: yeast/wiphi.tsv.gz
    complexes: yeast/CYC2008_complex.tab
    domains: yeast/pfam.tsv.gz
    names: yeast/SGD_features.tab
    columns: []
    complex_columns: []
    domain_columns: []
    size: 2
    methods:
    - svm
    - svm+svm
    - svm+rvm
    alpha:
    - 0.0
    - 0.5
    C: 1.0
    standardise: false
    negatives: all
    folds: 10
    repeats: 3
    seed: 0
  trimer-ranking:
    kind: complex-ranking
    title: Ranking the trimers of the whole network
    credit: 'Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008
      (Pu et al. 2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years
      after the paper.'
    simulated: false
    network: yeast/wiphi.tsv.gz
    complexes: yeast/CYC2008_complex.tab
    domains: yeast/pfam.tsv.gz
    names: yeast/SGD_features.tab
    columns: []
    complex_columns: []
    domain_columns: []
    size: 3
    top: 54
    rows: 200
    compare:
    - rule
    - clustering
    - paper
    clusters: []
    repeats: 5
    seed: 0
  dimer-ranking:
    kind: complex-ranking
    title: Ranking the dimers of the whole network
    credit: 'Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008
      (Pu et al. 2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years
      after the paper.'
    simulated: false
    network: yeast/wiphi.tsv.gz
    complexes: yeast/CYC2008_complex.tab
    domains: yeast/pfam.tsv.gz
    names: yeast/SGD_features.tab
    columns: []
    complex_columns: []
    domain_columns: []
    size: 2
    rows: 200
    compare:
    - rule
    - clustering
    - paper
    clusters: []
    repeats: 5
    seed: 0
  interfaces:
    kind: interface-classification
    title: Obligate or transient, on 832 real interfaces
    credit: 'Structures: the wwPDB. Labels: Docking Benchmark 5.5, Dockground 4, the PRODIGY affinity
      set, the ELIXIR benchmark (Schweke et al. 2023) and Zellner et al.; the rest are model-labelled
      or model-recalled.'
    simulated: false
    folds: 5
    inner_folds: 5
    repeats: 5
    seed: 0
    gamma: 0.05
    l1:
    - 0
    - 0.03
    - 0.2
    features: bundled:interfaces.tsv.gz

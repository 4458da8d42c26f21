title: Protein complexes and their interfaces
description: Most proteins work in complexes. This site asks which proteins of yeast form one, whether
  the contact between two chains in a 3D structure is real and lasting, and which residues hold it together.
  It shows this project's own methods first. Then it rebuilds two published methods from their equations,
  and tests their claims again.
experiments:
  complex-map:
    kind: complex-ranking
    title: The complexes of the yeast network, of every size
    credit: 'Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008
      (Pu et al. 2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years
      after the trimer paper.'
    simulated: false
    network: wiphi.tsv.gz
    complexes: CYC2008_complex.tab
    domains: pfam.tsv.gz
    names: SGD_features.tab
    columns: []
    complex_columns: []
    domain_columns: []
    size: any
    rows: 500
    compare:
    - rule
    - clustering
    - paper
    - alone
    clusters: []
    repeats: 5
    seed: 0
  trimer-ranking:
    kind: complex-ranking
    title: Ranking the trimers of the whole network
    credit: 'Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008
      (Pu et al. 2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years
      after the trimer paper.'
    simulated: false
    network: wiphi.tsv.gz
    complexes: CYC2008_complex.tab
    domains: pfam.tsv.gz
    names: SGD_features.tab
    columns: []
    complex_columns: []
    domain_columns: []
    top: 54
    rows: 200
    compare:
    - rule
    - clustering
    - paper
    - alone
    clusters: []
    repeats: 5
    seed: 0
  dimer-ranking:
    kind: complex-ranking
    title: Ranking the dimers of the whole network
    credit: 'Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008
      (Pu et al. 2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years
      after the trimer paper.'
    simulated: false
    network: wiphi.tsv.gz
    complexes: CYC2008_complex.tab
    domains: pfam.tsv.gz
    names: SGD_features.tab
    columns: []
    complex_columns: []
    domain_columns: []
    size: 2
    rows: 200
    compare:
    - rule
    - clustering
    - paper
    - alone
    clusters: []
    repeats: 5
    seed: 0
  contacts:
    kind: interface-classification
    title: Real interface or crystal contact, on held-out structures
    credit: 'Structures: the wwPDB. Labels: the entries'' own assembly records, the ELIXIR benchmark (Schweke
      et al. 2023), EPPIC''s MANY and DCbio lists, Docking Benchmark 5.5, Dockground 4, the PRODIGY affinity
      set and Zellner et al.; the rest are model-labelled or model-recalled.'
    simulated: false
    folds: 5
    inner_folds: 5
    repeats: 5
    seed: 0
    gamma: 0.05
    l1:
    - 0.0
    - 0.03
    - 0.2
    features: bundled:interface_contacts.tsv.gz
  hot-spots:
    kind: alanine-scan
    title: Hot spots, against measured alanine scans
    credit: 'Measurements: SKEMPI 2.0 (Jankauskaitė et al. 2019, CC BY 4.0). Structures: the wwPDB. FoldX''s
      estimates: as published with UEP (github.com/pepamengual/UEP).'
    simulated: false
    mutations: bundled:alanine_scans.tsv.gz
    compare:
    - FoldX
    seed: 0
  trimers:
    kind: complex-classification
    title: 'The trimer paper''s method: trimers against parts of larger complexes'
    credit: 'Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008
      (Pu et al. 2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years
      after the trimer paper.'
    simulated: false
    network: wiphi.tsv.gz
    complexes: CYC2008_complex.tab
    domains: pfam.tsv.gz
    names: SGD_features.tab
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
    title: The trimer paper's method, for dimers
    credit: 'Network: WI-PHI (Kiemer et al. 2007), with its weights cut to two decimals. Complexes: CYC2008
      (Pu et al. 2009). Domains and gene names: SGD and Pfam; the domain table dates from 2016, two years
      after the trimer paper.'
    simulated: false
    network: wiphi.tsv.gz
    complexes: CYC2008_complex.tab
    domains: pfam.tsv.gz
    names: SGD_features.tab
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
  interfaces:
    kind: interface-classification
    title: The interface paper's method, on 832 real interfaces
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
    - 0.0
    - 0.03
    - 0.2
    features: bundled:interfaces.tsv.gz

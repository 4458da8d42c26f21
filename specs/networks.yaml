# The ranking method, with the same defaults, on further yeast networks and against a second catalogue.
# `reportgen fetch` gets only WI-PHI and CYC2008 of these inputs. Put the others in the data folder, under yeast/:
#   collins2007.txt.gz, krogan2006_core.txt   edge lists of two ORFs and a weight
#   complexportal_559292.tsv.gz               Complex Portal's ComplexTab file for yeast
#   names.tsv.gz                              a table with the columns orf, gene and uniprot
title: Ranking complexes in three yeast networks
description: One method and one set of defaults on three networks, checked against a catalogue it never saw.

experiments:
  wiphi-trimers: &trimers
    kind: complex-ranking
    title: Trimers in WI-PHI
    network: yeast/wiphi.tsv.gz
    complexes: yeast/CYC2008_complex.tab
    held_back: yeast/complexportal_559292.tsv.gz
    names: yeast/names.tsv.gz
    top: 54
    compare: [rule, clustering]
    credit: >-
      Networks: Kiemer et al. 2007 (WI-PHI), Collins et al. 2007, Krogan et al. 2006. Complexes: CYC2008 (Pu et al.
      2009) and Complex Portal. Names: SGD and UniProt.
  wiphi-dimers: &dimers
    <<: *trimers
    title: Dimers in WI-PHI
    size: 2
    top: 172
  wiphi-map: &map
    <<: *trimers
    title: Complexes of every size in WI-PHI
    size: any
    top: 400
  combined-map:
    <<: *map
    title: The three networks together
    network: [yeast/wiphi.tsv.gz, yeast/collins2007.txt.gz, yeast/krogan2006_core.txt]
    compare: [rule, alone]
  collins-trimers: {<<: *trimers, title: Trimers in Collins, network: yeast/collins2007.txt.gz}
  collins-dimers: {<<: *dimers, title: Dimers in Collins, network: yeast/collins2007.txt.gz}
  krogan-trimers: {<<: *trimers, title: Trimers in Krogan core, network: yeast/krogan2006_core.txt}
  krogan-dimers: {<<: *dimers, title: Dimers in Krogan core, network: yeast/krogan2006_core.txt}

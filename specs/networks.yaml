# The ranking method, with the same defaults, on further yeast networks and against a second catalogue.
# `reportgen fetch` does not get these inputs, apart from WI-PHI, CYC2008 and SGD_features.tab. Put them in the
# data folder, under yeast/:
#   collins2007.txt.gz, krogan2006_core.txt   edge lists of two ORFs and a weight
#   complexportal_559292.tsv.gz               Complex Portal's ComplexTab file for yeast
#   names.tsv.gz                              a table with the columns orf, gene and uniprot
title: Ranking small complexes in three yeast networks
description: One method and one set of defaults on three networks, checked against a catalogue it never saw.
experiments:
  wiphi-trimers:
    kind: complex-ranking
    title: Trimers in WI-PHI
    network: yeast/wiphi.tsv.gz
    complexes: yeast/CYC2008_complex.tab
    held_back: yeast/complexportal_559292.tsv.gz
    names: yeast/names.tsv.gz
    size: 3
    top: 54
    compare: clustering
    credit: Network by Kiemer et al. 2007; CYC2008 by Pu et al. 2009; Complex Portal; names from SGD and UniProt.
  wiphi-dimers:
    kind: complex-ranking
    title: Dimers in WI-PHI
    network: yeast/wiphi.tsv.gz
    complexes: yeast/CYC2008_complex.tab
    held_back: yeast/complexportal_559292.tsv.gz
    names: yeast/names.tsv.gz
    size: 2
    top: 172
    compare: clustering
    credit: Network by Kiemer et al. 2007; CYC2008 by Pu et al. 2009; Complex Portal; names from SGD and UniProt.
  collins-trimers:
    kind: complex-ranking
    title: Trimers in Collins
    network: yeast/collins2007.txt.gz
    complexes: yeast/CYC2008_complex.tab
    held_back: yeast/complexportal_559292.tsv.gz
    names: yeast/names.tsv.gz
    size: 3
    top: 54
    compare: clustering
    credit: Network by Collins et al. 2007; CYC2008 by Pu et al. 2009; Complex Portal; names from SGD and UniProt.
  collins-dimers:
    kind: complex-ranking
    title: Dimers in Collins
    network: yeast/collins2007.txt.gz
    complexes: yeast/CYC2008_complex.tab
    held_back: yeast/complexportal_559292.tsv.gz
    names: yeast/names.tsv.gz
    size: 2
    top: 172
    compare: clustering
    credit: Network by Collins et al. 2007; CYC2008 by Pu et al. 2009; Complex Portal; names from SGD and UniProt.
  krogan-trimers:
    kind: complex-ranking
    title: Trimers in Krogan core
    network: yeast/krogan2006_core.txt
    complexes: yeast/CYC2008_complex.tab
    held_back: yeast/complexportal_559292.tsv.gz
    names: yeast/names.tsv.gz
    size: 3
    top: 54
    compare: clustering
    credit: Network by Krogan et al. 2006; CYC2008 by Pu et al. 2009; Complex Portal; names from SGD and UniProt.
  krogan-dimers:
    kind: complex-ranking
    title: Dimers in Krogan core
    network: yeast/krogan2006_core.txt
    complexes: yeast/CYC2008_complex.tab
    held_back: yeast/complexportal_559292.tsv.gz
    names: yeast/names.tsv.gz
    size: 2
    top: 172
    compare: clustering
    credit: Network by Krogan et al. 2006; CYC2008 by Pu et al. 2009; Complex Portal; names from SGD and UniProt.

# Build with:  reportgen build spec.yaml     (writes site/)
# Check first: reportgen check spec.yaml     (what is read, matched and dropped)
# Publish:     commit site/ and .github/, and push.
#
# The inputs beside this file are simulated, and every page says so until you name your own.
# Paths are relative to this file, or to --data.

title: Protein complexes
description: The likely complexes of a protein interaction network, and a screen of 3D interfaces.

experiments:
  ranking:                                # becomes site/ranking/
    kind: complex-ranking
    title: The likeliest trimers
    network: simulated_network.tsv        # an edge list, or a STRING, BioGRID, PSI-MITAB or SIF file
    complexes: simulated_complexes.tsv    # known complexes to learn from; without them, the bundled model
    domains: simulated_domains.tsv        # optional
    # names: names.tsv                    # links ids, when the files use different ones
    size: 3                               # 2 for dimers, a range such as 4-10, or: any
    seed: 0

  screen:
    kind: interface-screen
    title: Are these interfaces real, and of which kind?
    structures: simulated_structures      # PDB or mmCIF files, folders of them, or a predictor's output

  # The cross-validated study of Ruan et al. (2014) on your network:
  # study:
  #   kind: complex-classification
  #   network: simulated_network.tsv
  #   complexes: simulated_complexes.tsv
  #   domains: simulated_domains.tsv
  #   methods: [svm, svm+svm, svm+rvm]
  #   alpha: [0, 0.5]
  #   negatives: 100                      # or: all
  #   folds: 10
  #   repeats: 10

# The interface paper's own 137 complexes (Zhu et al. 2006), as a model recalled the list.
# It has the right number in each class, and has not been checked against the publication.
#
#   reportgen fetch --data data-zhu --labels bundled:zhu_model_recalled.tsv
#   reportgen build specs/zhu.yaml --data data-zhu --out zhu-site
title: The 137 complexes of Zhu et al., from a model-recalled list
description: >-
  The obligate and transient complexes that the interface paper used, as a language model recalled them.
  The list is unchecked against the publication.
experiments:
  zhu:
    kind: interface-classification
    title: Obligate or transient, on a model-recalled and unchecked list
    labels: bundled:zhu_model_recalled.tsv
    structures: structures
    credit: "List: Zhu et al. 2006, model-recalled and unchecked. Structures: the wwPDB."

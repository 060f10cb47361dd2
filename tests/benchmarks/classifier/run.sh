#!/usr/bin/env bash
# The classifier study, beside the same study in scikit-learn.
source scripts/common.bash

need core tests eigen libcsv-dev python3-scipy python3-sklearn
build release study_classifiers
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 /usr/bin/python3 tests/benchmarks/classifier/study.py \
  build/release/samples/05_classifier/study_classifiers

#!/usr/bin/env bash
# Redraws the figures of the course and the statistics primer, in docs/images.
source scripts/common.bash

need core eigen learned python3-matplotlib
build demo write_figure_data
build/demo/samples/figures/write_figure_data | /usr/bin/python3 samples/figures/draw_figures.py docs/images

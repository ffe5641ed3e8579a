apiVersion: v2
name: converter
description: Never installed. ../generate renders it to turn the real chart's output into a bundle, with helm alone.
version: 0.0.0

package main

import "slices"

// mutants lists the errors that the notebooks must catch: wrong constants, signs,
// index ranges, normalisations and multiplicities. If one survives, strengthen
// the check that lets it through.
var mutants = slices.Concat(inHarmonics, inDecay, inBias, inBounds, inPatches, inExponents, inFigures, inExplore, inNoise, inNetworks, inPatterns, inTraining, inHierarchies, inInvariance)

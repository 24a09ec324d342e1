package build

// Limits on what is read before kustomize starts. Package limit bounds the build itself.
const (
	maxVisits  = 2000  // to kustomizations in one build, since each that names two others doubles the work
	maxObjects = 10000 // in one build, since kustomize compares each with every other
	maxPaths   = 5000  // that the objects of one bundle name
	maxDepth   = 20    // of Flux Kustomizations and Applications that deploy each other
)

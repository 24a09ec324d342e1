package kubectl

// Access says which cluster kubectl talks to. The zero value is the current context of the usual kubeconfig.
type Access struct {
	Kubeconfig string
	Context    string
}

// Flags returns the arguments that give kubectl this access.
func (a Access) Flags() []string {
	var flags []string
	if a.Kubeconfig != "" {
		flags = append(flags, "--kubeconfig="+a.Kubeconfig)
	}
	if a.Context != "" {
		flags = append(flags, "--context="+a.Context)
	}
	return flags
}

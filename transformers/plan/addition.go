package plan

// An Addition is a part of a SetPlacement, whose lists are appended to those of the settings.
type Addition struct {
	Spread string      `json:"spread,omitempty"`
	Rules  []AddedRule `json:"rules,omitempty"`
}

// An AddedRule is a rule as a config has it, for one workload.
type AddedRule struct {
	Target       AddedTarget       `json:"target"`
	Classes      []string          `json:"classes,omitempty"`
	Place        string            `json:"place,omitempty"`
	PoolSelector string            `json:"poolSelector,omitempty"`
	PoolTaints   []string          `json:"poolTaints,omitempty"`
	Tolerate     []string          `json:"tolerate,omitempty"`
	DropLabels   []string          `json:"dropLabels,omitempty"`
	RenameLabels map[string]string `json:"renameLabels,omitempty"`
}

// An AddedTarget has regular expressions.
type AddedTarget struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

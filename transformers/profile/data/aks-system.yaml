name: aks-system
summary: AKS, with the controllers on its system pool
note: The pool's taint is one that you opt into. The output is right with or without it.
source: MicrosoftDocs/azure-aks-docs, articles/aks/use-system-pools.md
poolSelector: kubernetes.azure.com/mode=system
poolTaints:
- CriticalAddonsOnly:NoSchedule
stances:
  pinned: require
  agents: allow
  others: require
samples: [aks]

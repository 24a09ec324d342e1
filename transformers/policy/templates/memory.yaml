# MEMORY. Under these settings a placed pod can look as if its author had meant something else. An annotation keeps what
# was meant: the class, the class once relabelled, and whether it welcomed the control plane.
- name: memoryKey
  expression: |-
    {{quote .MemoryKey}}
- name: memory
  expression: |-
    (request.operation == 'UPDATE' ? dyn(oldObject) : dyn(object)).metadata.?annotations[?variables.memoryKey].orValue('').split(',')
- name: isRemembered
  expression: |-
    variables.memory.size() == 3 && sets.contains({{texts classes}}, [variables.memory[0], variables.memory[1]])
# Which fields are still as this policy left them. To apply a manifest again brings back only those that its author wrote.
- name: oldSpec
  expression: |-
    request.operation == 'UPDATE' ? dyn(oldObject).spec.template.spec : variables.spec
- name: keeps
  expression: |-
    ['nodeSelector', 'affinity', 'tolerations', 'topologySpreadConstraints'].filter(field,
      variables.isRemembered && variables.spec[?field] == variables.oldSpec[?field])
- name: keepsTerms
  expression: |-
    variables.isRemembered && variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution ==
      variables.oldSpec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution
- name: keepsPreferences
  expression: |-
    variables.isRemembered && variables.spec.?affinity.?nodeAffinity.?preferredDuringSchedulingIgnoredDuringExecution ==
      variables.oldSpec.?affinity.?nodeAffinity.?preferredDuringSchedulingIgnoredDuringExecution
- name: keepsRequirements
  expression: |-
    variables.keepsTerms && 'nodeSelector' in variables.keeps
# An agent's author asked for no side, so one that only the kept terms ask for is this policy's.
- name: keepsClass
  expression: |-
    variables.keepsRequirements ||
    variables.keepsTerms && variables.memory[0] == 'agents' && variables.authored.selector[0].expressions.all(e, e.side == '')

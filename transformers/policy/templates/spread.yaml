{{- $podRules := "variables.podRules"}}{{$spread := "variables.spread"}}
{{- if .Relabels}}{{$podRules = "variables.relabelledPodRules"}}{{$spread = "variables.relabelledSpread"}}{{end -}}
# SOFTENING. Required pod anti-affinity and DoNotSchedule spread become preferences.
- name: softPodRules
  expression: |-
    {{$podRules}}.transformMap(kind, lists,
      kind != 'podAntiAffinity' || lists.?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) == [] ? dyn(lists)
      : [lists.?preferredDuringSchedulingIgnoredDuringExecution.orValue([])].map(preferred, {
        'preferredDuringSchedulingIgnoredDuringExecution': preferred + lists.requiredDuringSchedulingIgnoredDuringExecution
          .map(t, {'weight': dyn({{weight}}), 'podAffinityTerm': dyn(t)}).filter(t, !(t in preferred)),
      })[0])
# The API server takes one soft constraint for a key, and minDomains only on a hard one.
- name: softSpread
  expression: |-
    {{$spread}}
      .filter(c, c.whenUnsatisfiable != 'DoNotSchedule' ||
        !{{$spread}}.exists(other, other.topologyKey == c.topologyKey && other.whenUnsatisfiable == 'ScheduleAnyway'))
      .map(c, c.transformMap(field, value, field != 'minDomains', field == 'whenUnsatisfiable' ? dyn('ScheduleAnyway') : value))

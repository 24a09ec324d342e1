# DROPPING MASTER. A role rule says control-plane wherever it said master.
- name: migrated
  expression: |-
    variables.{{.Labelled}}.transformMap(part, terms, terms.map(t, {
      'fields': t.fields, 'weight': t.weight,
      'expressions': dyn(t.expressions.map(e, e.key != {{quote masterKey}} || e.side == '' ? e : {
        'key': dyn({{quote controlPlaneKey}}), 'values': dyn([]), 'side': e.side,
        'operator': dyn(e.side == 'workers' ? 'DoesNotExist' : 'Exists'),
      })),
    }))
- name: migratedAlternatives
  expression: |-
    {{include "alternatives" "variables.migrated" | indent 4}}

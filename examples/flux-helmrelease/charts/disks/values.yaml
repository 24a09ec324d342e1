nodeSelector: {}
tolerations: []

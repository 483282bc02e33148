{{- with include "kube-gc.notify" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ printf "%s-notify" (include "kube-gc.fullname" $) | quote }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "kube-gc.labels" $ | nindent 4 }}
data:
  notify.yaml: |
    apiVersion: kube-gc/v1
    kind: Notifications
    spec: {{- nindent 6 . }}
{{- end }}

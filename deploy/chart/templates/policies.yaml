{{- if .Values.policies.inline -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kube-gc.fullname" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kube-gc.labels" . | nindent 4 }}
data:
  {{- range $name, $policy := .Values.policies.inline }}
  {{- if kindIs "string" $policy }}
  {{ $name }}.yaml: {{ toJson $policy }}
  {{- else }}
  {{ $name }}.yaml: |
    apiVersion: kube-gc/v1
    kind: RetentionPolicy
    metadata:
      name: {{ quote $name }}
    spec: {{- toYaml $policy | nindent 6 }}
  {{- end }}
  {{- end }}
{{- end }}

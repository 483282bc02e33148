{{- $volumes := .Values.extraVolumes | default list }}
{{- $mounts := .Values.extraVolumeMounts | default list }}
{{- if .Values.policies.inline }}
{{- $volumes = append $volumes (dict "name" "policies" "configMap" (dict "name" (include "kube-gc.fullname" .))) }}
{{- $mounts = append $mounts (dict "name" "policies" "mountPath" "/etc/kube-gc/policies" "readOnly" true) }}
{{- end }}
{{- range .Values.policies.limited }}
{{- /* A missing ConfigMap stops that team's namespaces, and must not keep the pod from starting. */}}
{{- $volumes = append $volumes (dict "name" (print "team-" .name) "configMap" (dict "name" .configMap "optional" true)) }}
{{- $mounts = append $mounts (dict "name" (print "team-" .name) "mountPath" (print "/etc/kube-gc/teams/" .name) "readOnly" true) }}
{{- end }}
{{- $settings := pick .Values "env" "envFrom" "resources" "securityContext" }}
{{- if include "kube-gc.notify" . }}
{{- $volumes = append $volumes (dict "name" "notify" "configMap" (dict "name" (printf "%s-notify" (include "kube-gc.fullname" .)))) }}
{{- $mounts = append $mounts (dict "name" "notify" "mountPath" "/etc/kube-gc/notify" "readOnly" true) }}
{{- with .Values.notify.secret }}
{{- $_ := set $settings "envFrom" (append ($settings.envFrom | default list) (dict "secretRef" (dict "name" .))) }}
{{- if contains "/etc/kube-gc/webhooks/" (toJson $.Values.notify.targets) }}
{{- $volumes = append $volumes (dict "name" "webhooks" "secret" (dict "secretName" .)) }}
{{- $mounts = append $mounts (dict "name" "webhooks" "mountPath" "/etc/kube-gc/webhooks" "readOnly" true) }}
{{- end }}
{{- end }}
{{- end }}
{{- if and .Values.archive.volume (include "kube-gc.archive" .) }}
{{- $volumes = append $volumes (merge (dict "name" "archive") .Values.archive.volume) }}
{{- $mounts = append $mounts (dict "name" "archive" "mountPath" "/archive") }}
{{- end -}}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "kube-gc.fullname" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kube-gc.labels" . | nindent 4 }}
spec:
  schedule: {{ .Values.schedule | quote }}
  {{- with .Values.timeZone }}
  timeZone: {{ quote . }}
  {{- end }}
  suspend: {{ .Values.suspend }}
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: {{ toJson .Values.startingDeadlineSeconds }}
  successfulJobsHistoryLimit: {{ toJson .Values.successfulJobsHistoryLimit }}
  failedJobsHistoryLimit: {{ toJson .Values.failedJobsHistoryLimit }}
  jobTemplate:
    metadata:
      labels: {{- include "kube-gc.labels" . | nindent 8 }}
    spec:
      # The next scheduled run is the retry.
      backoffLimit: 0
      # Two minutes past --deadline: time to pull the image, finish what is in flight and report.
      activeDeadlineSeconds: {{ add .Values.deadlineSeconds 120 }}
      ttlSecondsAfterFinished: {{ toJson .Values.ttlSecondsAfterFinished }}
      template:
        metadata:
          labels: {{- merge (include "kube-gc.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 12 }}
          {{- with .Values.podAnnotations }}
          annotations: {{- toYaml . | nindent 12 }}
          {{- end }}
        spec:
          serviceAccountName: {{ include "kube-gc.serviceAccountName" . | quote }}
          restartPolicy: Never
          enableServiceLinks: false
          {{- range $key, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
          {{- with $value }}
          {{ $key }}: {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- end }}
          securityContext: {{- toYaml .Values.podSecurityContext | nindent 12 }}
          containers:
            - name: kube-gc
              image: {{ include "kube-gc.image" . | quote }}
              imagePullPolicy: {{ .Values.image.pullPolicy }}
              args: {{- include "kube-gc.args" . | nindent 16 }}
              terminationMessagePath: /termination-log
              terminationMessagePolicy: FallbackToLogsOnError
              {{- range $key, $value := $settings }}
              {{- with $value }}
              {{ $key }}: {{- toYaml . | nindent 16 }}
              {{- end }}
              {{- end }}
              {{- with $mounts }}
              volumeMounts: {{- toYaml . | nindent 16 }}
              {{- end }}
          {{- with $volumes }}
          volumes: {{- toYaml . | nindent 12 }}
          {{- end }}

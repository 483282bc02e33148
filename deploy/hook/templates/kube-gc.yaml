{{- /*
A post-delete hook that runs kube-gc once, with kube-gc/policy.yaml and kube-gc/rbac.yaml.
Copy this file as it is.

before-hook-creation clears what an interrupted uninstall left; hook-succeeded removes the hook's
own objects once the Job has ended.
*/}}
{{- define "kube-gc-hook.annotations" -}}
helm.sh/hook: post-delete
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
helm.sh/hook-weight: {{ quote . }}
{{- end }}

{{- /* Two steps, so that a name which contains the other placeholder stays as it is. */}}
{{- define "kube-gc-hook.fill" -}}
{{- .text | replace "my-namespace" "\x00" | replace "my-release" .release.Name | replace "\x00" .release.Namespace -}}
{{- end }}

{{- $name := printf "%s-kube-gc" .Release.Name }}
{{- $policy := required "kube-gc/policy.yaml is missing" (.Files.Get "kube-gc/policy.yaml") }}
{{- $rbac := required "kube-gc/rbac.yaml is missing" (.Files.Get "kube-gc/rbac.yaml") }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{- include "kube-gc-hook.annotations" 100 | nindent 4 }}
{{- range regexSplit "(?m)^---\\s*$" $rbac -1 }}
{{- with $object := fromYaml . }}
{{- $_ := set $object.metadata "annotations" (include "kube-gc-hook.annotations" 100 | fromYaml) }}
---
{{ include "kube-gc-hook.fill" (dict "text" (toJson $object) "release" $.Release) | fromJson | toYaml }}
{{- end }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{- include "kube-gc-hook.annotations" 100 | nindent 4 }}
data:
  policy.yaml: | {{- include "kube-gc-hook.fill" (dict "text" $policy "release" .Release) | nindent 4 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{- include "kube-gc-hook.annotations" 101 | nindent 4 }}
spec:
  backoffLimit: 0
  # Inside Helm's default --timeout of five minutes.
  activeDeadlineSeconds: 240
  # A Job that failed stays for an hour, for its log.
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      {{- with .Values.kubeGC.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: kube-gc
          image: {{ quote .Values.kubeGC.image }}
          args:
            - run
            - --yes
            - --policy=/etc/kube-gc/policies
            - --deadline=120s
            - --termination-log=/termination-log
          terminationMessagePath: /termination-log
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
            limits:
              cpu: "1"
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: policy
              mountPath: /etc/kube-gc/policies
              readOnly: true
      volumes:
        - name: policy
          configMap:
            name: {{ $name }}

# Garbage that a survey shows although no built-in policy takes it, as no general rule is safe for it.
# Only `survey` loads this file, so nothing is ever deleted by it.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: survey
spec:
  namespaces:
    include: ["*"]
  collect:
    - name: unused-config
      match: {kinds: [ConfigMap, Secret]}
      priority: -100 # any built-in rule decides instead
      unusedFor: 30d

    # builtin:idle-previews also wants a label, which a cluster does not have on its first day.
    - name: idle-releases
      match:
        kinds: [Release.helm.sh]
        names: ["pr-*", "preview-*", "review-*", "*-pr-[0-9]*"]
      priority: -100
      ttlAfter: {ttl: 14d, latestOf: [lastDeploy]}

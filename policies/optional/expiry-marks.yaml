# yaml-language-server: $schema=../schema/policy.json
#
# Lets whoever makes an object say when it goes, with an annotation or a label:
#
#   kube-gc/ttl: 36h              from its finish if it is a run, else from its creation
#   kube-gc/expires: 2026-03-01   a date or a time, in UTC unless it says otherwise
#
# Risk: anyone who may annotate one of these kinds may now have it deleted, claims included, and a
# mark is copied along with a manifest. An expired Deployment, StatefulSet or CronJob takes its
# running pods with it, and the claims that it owns.
#
# With the default set: a mark outranks every default timer, but not a preserve rule, so Spark
# drivers still stay their week. The guards keep an unfinished Pod or Job, and whatever is in use.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: expiry-marks
spec:
  collect:
    - name: objects
      match:
        kinds: [Pod, Job, Service, Ingress, ConfigMap, Secret, PersistentVolumeClaim]
      # At an equal priority the later time would decide, and a mark could only ever add time.
      priority: 10
      expiryMarks: true
      # notice: 1d # uncomment in your copy to warn first; it then needs the permission to patch

    - name: workloads
      match:
        kinds: [Deployment, StatefulSet, CronJob]
      priority: 10
      expiryMarks: true
      # notice: 1d # uncomment in your copy to warn first; it then needs the permission to patch
      ignoreGuards: [Active] # these nearly always have a running pod below them

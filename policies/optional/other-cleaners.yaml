# yaml-language-server: $schema=../schema/policy.json
#
# Takes over from kube-janitor, Kyverno's TTL label and k8s-ttl-controller, by the marks that your
# objects have already. Each mark means what it means to its tool, and the latest time wins.
#
# Risk: anyone who may annotate one of these kinds may have it deleted, claims and Namespaces
# included, with the claims that it owns. Marks that no cleaner was acting on fall due at once, so
# read the plan first.
#
# With the default set: a mark outranks every default timer, but not a preserve rule. Unlike those
# tools, kube-gc keeps an unfinished Pod or Job, and whatever is in use or would be created again.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: other-cleaners
spec:
  collect:
    - name: objects
      match:
        kinds: [Pod, Job, Service, Ingress, ConfigMap, Secret, PersistentVolumeClaim]
      # At an equal priority the later time would decide, and a mark could only ever add time.
      priority: 10
      expiryMarks: &all {from: [janitor, kyverno, k8s-ttl-controller]}
      notice: 1h
    - name: workloads
      match:
        kinds: [Deployment, StatefulSet, DaemonSet, CronJob]
      priority: 10
      expiryMarks: *all
      notice: 1h
      ignoreGuards: [Active] # these nearly always have a running pod below them
    - name: namespaces
      match:
        kinds: [Namespace]
      priority: 10
      expiryMarks: *all
      notice: 1h
      # Without these, any running pod (Active), Helm release record (InUse) or common name that a
      # cluster-scoped object has too (Mentioned) would hold it.
      ignoreGuards: [Active, InUse, Mentioned]

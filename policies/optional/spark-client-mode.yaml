# yaml-language-server: $schema=../schema/policy.json
#
# The executor ConfigMaps of Spark applications in client mode, which have no driver pod to own them.
#
# Risk: the only sign of life is an executor, and a live application can have none for hours. One
# that is older than minAge and idle just then loses its ConfigMap, and cannot start executors again.
# Set minAge above the life of your longest notebook or Thrift server.
#
# With the default set: any pod of the application holds the ConfigMap, finished ones too, so it
# waits until spark.yaml has taken the last executor.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: spark-client-mode
spec:
  collect:
    - name: executor-config
      match:
        kinds: [ConfigMap]
        selector: spark-role=executor
        ownerKinds: []
      owners:
        # Compared within one namespace only, since application ids repeat across them.
        - {kinds: [Pod], sameLabels: [spark-app-selector]}
      orphaned: {minAge: 7d}
      # notice: 1d # uncomment in your copy to warn first; it then needs the permission to patch
      spareBoundClaims: true

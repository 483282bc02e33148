# yaml-language-server: $schema=schema/policy.json
#
# Spark on Kubernetes, started by spark-submit or by either operator.
#
# Ten minutes after an application ends, its Service, Secrets and ConfigMaps go. Its driver pod
# stays a week, for `kubectl logs`. A running application loses nothing: the guards keep whatever
# has an unfinished run above it, without any rule asking.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: spark # reports call its rules spark/executors, spark/drivers, ...
spec:
  # Collect rules nominate objects for deletion. Each has a `match` and exactly one trigger.
  collect:
    - name: executors
      match: {kinds: [Pod], selector: spark-role=executor}
      # A TTL can depend on the outcome. `evicted` follows `failed` unless it is given.
      ttlAfterFinished: {succeeded: 1h, failed: 24h}
      # Spark's own claims go with their pod. Any other bound claim keeps it.
      spareBoundClaims: true

    - name: drivers
      match: {kinds: [Pod], selector: spark-role=driver}
      ttlAfterFinished: 7d
      # Not before the time that the driver or its SparkApplication asks for, as by timeToLiveSeconds.
      deferToOwnTTL: true
      spareBoundClaims: true

    # These would otherwise live as long as the driver, keytabs and tokens included. Most have no
    # labels: `match` describes what is deleted, and `owners` finds it by its ownerReferences.
    - name: driver-dependents
      match: {kinds: [Service, Secret, ConfigMap]}
      owners:
        - {kinds: [Pod], selector: spark-role=driver}
      ttlAfterOwnerFinished: 10m
      spareBoundClaims: true

    # Apache's operator lets an application ask for these to stay, by resourceRetainDurationMillis.
    # Where both rules apply, the later time decides.
    - name: driver-dependents-retained
      match: {kinds: [Service, Secret, ConfigMap]}
      owners:
        - {kinds: [Pod], selector: "spark-role=driver, spark.operator/spark-app-name"}
      ttlAfterOwnerFinished: 10m
      deferToOwnTTL: true
      spareBoundClaims: true

    - name: applications
      match:
        # A custom kind needs its group. One that the cluster does not serve is only a notice.
        kinds: [SparkApplication.sparkoperator.k8s.io, SparkApplication.spark.apache.org]
        # No owner at all: a ScheduledSparkApplication keeps its own history.
        ownerKinds: []
      ttlAfterFinished: {succeeded: 7d, failed: 30d}
      deferToOwnTTL: true
      spareBoundClaims: true

  # Preserve rules veto, whichever rule or file nominates. Nor does an owner go over them.
  preserve:
    - name: recent-drivers
      match: {kinds: [Pod], selector: spark-role=driver}
      for: 7d
      # When there are too many terminated pods these may go early, but after all the others.
      yieldsToThreshold: true

    # Each application's last three failures stay for a month, even over the threshold.
    - name: latest-failures
      match: {kinds: [Pod], selector: spark-role=driver, outcome: failed}
      last: {count: 3, per: ["label:spark-app-name"]}
      for: 30d

  # A sidecar can keep a driver pod Running for ever. The run ends when Spark's container does.
  lifecycles:
    - kind: Pod
      selector: spark-role=driver
      # With a pod template, Spark's container keeps the name that the template gave it.
      mainContainer: {port: driver-rpc-port, firstArg: driver, otherwise: spark-kubernetes-driver}

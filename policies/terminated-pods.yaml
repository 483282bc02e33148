# yaml-language-server: $schema=schema/policy.json
#
# Every pod that has succeeded or failed, unless a more specific rule speaks for it.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: terminated-pods
spec:
  collect:
    - name: finished
      match: {kinds: [Pod]}
      # Of the timers that apply to an object, the highest priority decides, and among equals the
      # latest. At -1 this one gives way to every ordinary rule, be that shorter or longer.
      priority: -1
      ttlAfterFinished: {succeeded: 1d, evicted: 1d, failed: 7d}
      # Not before the time that the pod or its Job asks for. The threshold below does not wait.
      deferToOwnTTL: true
      # Tidying a pod must not destroy a disk. Ephemeral claims are scratch space, and still go.
      spareBoundClaims: true

    # Above 12,500 terminated pods, kube-controller-manager starts deleting them itself: by creation
    # time, and with no regard for labels, owners, preserve rules or keep marks. The only way to keep
    # a pod is to stay below that count. So this takes pods until 10,000 are left, which leaves
    # room for 2,500 more before the next run. Each is the oldest in the namespace that has the most.
    #
    # If your control plane sets --terminated-pod-gc-threshold, `max` should be that number.
    # RKE2 sets it to 1,000.
    - name: threshold
      match: {kinds: [Pod]}
      threshold: {max: 12500, headroom: 2500, fairAcross: namespace}
      spareBoundClaims: true

  preserve:
    # Airflow's pods have no owner. It labels one when it has read its result, and the threshold could be quicker.
    - name: unread-by-airflow
      match:
        kinds: [Pod]
        selector: dag_id, !airflow_executor_done, !already_checked
        where: object.status.phase in ["Succeeded", "Failed"]
      for: 1h

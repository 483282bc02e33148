# yaml-language-server: $schema=../schema/policy.json
#
# What a training operator left with a job's name in a label, and no owner, once that job is gone.
#
# Risk: the label is the only evidence. This also takes what you kept on purpose with
# `kubectl delete --cascade=orphan`, and anything of your own that borrows the label. minAge counts
# from creation, so an old object goes in the first run after its job does.
#
# With the default set: no default rule holds any of this back, and a finished orphan goes sooner than
# terminated-pods.yaml would take it. The guards keep a pod that is still running, and what it uses;
# add `ignoreGuards: [Active]` to stop such pods too.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: kubeflow-orphans
spec:
  collect:
    - name: leftovers
      match:
        kinds: [Pod, Service, ConfigMap]
        selector: training.kubeflow.org/job-name
        ownerKinds: []
      owners:
        # The label does not say which kind of job, so any of these with that name is its owner.
        - kinds:
            - TFJob.kubeflow.org
            - PyTorchJob.kubeflow.org
            - XGBoostJob.kubeflow.org
            - PaddleJob.kubeflow.org
            - JAXJob.kubeflow.org
            - MPIJob.kubeflow.org
          nameInLabel: training.kubeflow.org/job-name
      orphaned: {minAge: 1h}
      # notice: 1d # uncomment in your copy to warn first; it then needs the permission to patch
      spareBoundClaims: true

# yaml-language-server: $schema=../schema/policy.json
#
# Finished Katib Experiments, with their Trials and their Suggestion.
#
# Risk: the best parameters go with the Experiment, and Katib erases each deleted Trial's metrics from
# its database, which no archive has. An Experiment that keeps its algorithm's state, in a running pod
# or on a claim, loses that too and cannot be resumed. It gets three days' notice, which needs the
# permission to patch Experiments.
#
# With the default set: nothing below an Experiment goes while it runs. Afterwards, the training jobs and
# pods that its Trials retained go at their usual times, and do not wait for it.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: katib
spec:
  # No rule takes a Trial. An Experiment counts the Trials that exist, and would run a missing one again.
  collect:
    - name: experiments
      match:
        kinds: [Experiment.kubeflow.org]
        ownerKinds: []
        where: object.spec.?resumePolicy.orValue("") == "Never"
      ttlAfterFinished: {succeeded: 7d, failed: 30d}
      spareBoundClaims: true

    - name: from-volume
      match:
        kinds: [Experiment.kubeflow.org]
        ownerKinds: []
        where: object.spec.?resumePolicy.orValue("") == "FromVolume"
      ttlAfterFinished: 30d
      notice: 3d

    # Katib stops the Suggestion's pod only under the two policies above.
    - name: long-running
      match:
        kinds: [Experiment.kubeflow.org]
        ownerKinds: []
        # With Active ignored, no guard would hold it for a Trial that has yet to start.
        where: >-
          !(object.spec.?resumePolicy.orValue("") in ["Never", "FromVolume"])
          && object.?status.?trialsPending.orValue(0) == 0
      ttlAfterFinished: 30d
      notice: 3d
      ignoreGuards: [Active]
      spareBoundClaims: true

  lifecycles:
    # Trials run on after the goal is reached. An Experiment that used up its Trials starts again
    # once maxTrialCount is raised.
    - kind: Experiment.kubeflow.org
      succeeded:
        condition: Succeeded
        where: >-
          object.status.?trialsRunning.orValue(0) == 0
          && !(object.status.conditions.exists(c, c.?reason.orValue("") == "ExperimentMaxTrialsReached")
            && object.spec.?maxTrialCount.orValue(0) > object.status.?trials.orValue(0))
      failed:
        condition: Failed
        where: object.status.?trialsRunning.orValue(0) == 0
      finishedAt: status.completionTime
    # The endings after which Katib does not create a Trial's job again. Older versions have no
    # MetricsUnavailable, and set Succeeded to False instead. That is not such an ending.
    - kind: Trial.kubeflow.org
      succeeded:
        where: object.status.conditions.exists(c, c.status == "True" && c.type in ["Succeeded", "EarlyStopped"])
      failed:
        where: >-
          object.status.conditions.exists(c, c.status == "True" && c.type in ["Failed", "Killed", "MetricsUnavailable"])
      finishedAt: [status.completionTime, "condition:EarlyStopped", "condition:Killed", "condition:MetricsUnavailable"]
    - {kind: Suggestion.kubeflow.org, standing: true}

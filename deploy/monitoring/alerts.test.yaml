# promtool test rules deploy/monitoring/alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 5m
tests:
  - name: metrics that vanish alert after an hour
    interval: 5m
    input_series:
      - {series: 'kube_gc_last_run_timestamp_seconds{job="kube-gc"}', values: 0+300x24 stale}
    alert_rule_test:
      - {alertname: KubeGCMetricsAbsent, eval_time: 2h, exp_alerts: []}
      - {alertname: KubeGCMetricsAbsent, eval_time: 3h, exp_alerts: []}
      - alertname: KubeGCMetricsAbsent
        eval_time: 3h10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: kube-gc has reported nothing for an hour.
              description: Check that its pod starts, and that it can reach the Pushgateway.

  - name: a Pushgateway that only repeats an old run alerts
    interval: 5m
    input_series:
      - {series: 'kube_gc_last_run_timestamp_seconds{job="kube-gc"}', values: 0+300x24 7200x24}
    alert_rule_test:
      - {alertname: KubeGCNotRunning, eval_time: 2h, exp_alerts: []}
      - {alertname: KubeGCNotRunning, eval_time: 3h, exp_alerts: []}
      - alertname: KubeGCNotRunning
        eval_time: 3h30m
        exp_alerts:
          - exp_labels: {job: kube-gc, severity: warning}
            exp_annotations:
              summary: kube-gc last reported 1h 30m 0s ago.
              description: Check that the CronJob is not suspended, and that its pod starts and is not killed.

  - name: one failed run is quiet, and several in a row alert
    interval: 5m
    input_series:
      - {series: 'kube_gc_exit_code{job="kube-gc"}', values: 1 1 0x9 3x12}
    alert_rule_test:
      - {alertname: KubeGCFailing, eval_time: 5m, exp_alerts: []}
      - {alertname: KubeGCFailing, eval_time: 45m, exp_alerts: []}
      - alertname: KubeGCFailing
        eval_time: 90m
        exp_alerts:
          - exp_labels: {job: kube-gc, severity: warning}
            exp_annotations:
              summary: kube-gc keeps exiting with code 3.
              description: The log of its last Job says why.

  - name: notices that keep failing alert
    interval: 5m
    input_series:
      - {series: 'kube_gc_failed_stamps{job="kube-gc"}', values: 1 1 0x9 2x12}
    alert_rule_test:
      - {alertname: KubeGCNoticesFailing, eval_time: 45m, exp_alerts: []}
      - alertname: KubeGCNoticesFailing
        eval_time: 90m
        exp_alerts:
          - exp_labels: {job: kube-gc, severity: warning}
            exp_annotations:
              summary: kube-gc failed to give or withdraw 2 notices, so those objects do not go.
              description: Look for a target that cannot be reached, a namespace with no target, or a missing permission to patch.

  - name: kinds that stay unreadable alert
    interval: 5m
    input_series:
      - {series: 'kube_gc_unreadable_kinds{job="kube-gc"}', values: 1 1 0x9 2x12}
    alert_rule_test:
      - {alertname: KubeGCCannotRead, eval_time: 5m, exp_alerts: []}
      - {alertname: KubeGCCannotRead, eval_time: 45m, exp_alerts: []}
      - alertname: KubeGCCannotRead
        eval_time: 90m
        exp_alerts:
          - exp_labels: {job: kube-gc, severity: warning}
            exp_annotations:
              summary: kube-gc cannot read 2 kinds, and keeps what depends on them.
              description: Its report names the missing permission or the broken API group.

  - name: deletes that keep failing alert
    interval: 5m
    input_series:
      - {series: 'kube_gc_failed_objects{job="kube-gc"}', values: 1 1 0x9 7x12}
    alert_rule_test:
      - {alertname: KubeGCDeletesFailing, eval_time: 5m, exp_alerts: []}
      - {alertname: KubeGCDeletesFailing, eval_time: 45m, exp_alerts: []}
      - alertname: KubeGCDeletesFailing
        eval_time: 90m
        exp_alerts:
          - exp_labels: {job: kube-gc, severity: warning}
            exp_annotations:
              summary: kube-gc failed to delete 7 objects.
              description: Look for a missing permission, an admission webhook or a failing archive.

  - name: a backlog that clears within two hours is quiet, and one that stays alerts
    interval: 5m
    input_series:
      - {series: 'kube_gc_deferred_objects{job="kube-gc"}', values: 9000x20 0x9 400x30}
    alert_rule_test:
      - {alertname: KubeGCFallingBehind, eval_time: 100m, exp_alerts: []}
      - {alertname: KubeGCFallingBehind, eval_time: 150m, exp_alerts: []}
      - alertname: KubeGCFallingBehind
        eval_time: 5h
        exp_alerts:
          - exp_labels: {job: kube-gc, severity: warning}
            exp_annotations:
              summary: Every run for two hours has left work undone, now 400 objects.
              description: Raise --max-rate, --deadline or --max-deletions.

  - name: objects that stay Undetermined alert, and those kept for another reason do not
    interval: 5m
    input_series:
      - {series: 'kube_gc_kept_objects{job="kube-gc", reason="Undetermined"}', values: 5x9 0x9 3x20}
      - {series: 'kube_gc_kept_objects{job="kube-gc", reason="NotDue"}', values: 800x40}
    alert_rule_test:
      - {alertname: KubeGCCannotDecide, eval_time: 45m, exp_alerts: []}
      - {alertname: KubeGCCannotDecide, eval_time: 150m, exp_alerts: []}
      - alertname: KubeGCCannotDecide
        eval_time: 3h
        exp_alerts:
          - exp_labels: {job: kube-gc, reason: Undetermined, severity: warning}
            exp_annotations:
              summary: Every run for an hour has kept objects that it cannot judge, now 3.
              description: Its report lists them as Undetermined, and "kube-gc why" gives the cause for each.

  - name: changes that stop within two hours are quiet, and those that go on alert
    interval: 5m
    input_series:
      - {series: 'kube_gc_changed_objects{job="kube-gc"}', values: 1x20 0x9 4x30}
    alert_rule_test:
      - {alertname: KubeGCObjectsKeepChanging, eval_time: 100m, exp_alerts: []}
      - {alertname: KubeGCObjectsKeepChanging, eval_time: 4h, exp_alerts: []}
      - alertname: KubeGCObjectsKeepChanging
        eval_time: 5h
        exp_alerts:
          - exp_labels: {job: kube-gc, severity: warning}
            exp_annotations:
              summary: Every run for two hours has left due objects because they changed, now 4.
              description: Its report lists them as changed. Look for a controller that keeps writing to them.

  - name: only the rule that is above its own maximum alerts
    interval: 5m
    input_series:
      - {series: 'kube_gc_threshold_objects{job="kube-gc", rule="pods/cap"}', values: 13000x12}
      - {series: 'kube_gc_threshold_max{job="kube-gc", rule="pods/cap"}', values: 12500x12}
      - {series: 'kube_gc_threshold_objects{job="kube-gc", rule="ci/cap"}', values: 100x12}
      - {series: 'kube_gc_threshold_max{job="kube-gc", rule="ci/cap"}', values: 100x12}
    alert_rule_test:
      - {alertname: KubeGCOverThreshold, eval_time: 20m, exp_alerts: []}
      - alertname: KubeGCOverThreshold
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: kube-gc, rule: pods/cap, severity: warning}
            exp_annotations:
              summary: pods/cap is over its threshold, at 13000 objects.
              description: The report says what holds them. Kubernetes' own pod collector ignores keep marks.

  - name: a week of dry runs alerts, and a week of real ones does not
    interval: 5m
    input_series:
      - {series: 'kube_gc_dry_run{job="kube-gc"}', values: 1x2400}
      - {series: 'kube_gc_dry_run{job="real"}', values: 0x2400}
    alert_rule_test:
      - {alertname: KubeGCOnlyReporting, eval_time: 6d, exp_alerts: []}
      - alertname: KubeGCOnlyReporting
        eval_time: 8d
        exp_alerts:
          - exp_labels: {job: kube-gc, severity: info}
            exp_annotations:
              summary: kube-gc has deleted nothing for a week, because it only reports.
              description: Turn off reportOnly or --dry-run once the reports look right.

  - name: a pause alerts after a day, and what it defers does not
    interval: 5m
    input_series:
      - {series: 'kube_gc_paused{job="kube-gc"}', values: 1x400}
      - {series: 'kube_gc_deferred_objects{job="kube-gc"}', values: 50x400}
    alert_rule_test:
      - {alertname: KubeGCStillPaused, eval_time: 23h, exp_alerts: []}
      - {alertname: KubeGCFallingBehind, eval_time: 23h, exp_alerts: []}
      - alertname: KubeGCStillPaused
        eval_time: 25h
        exp_alerts:
          - exp_labels: {job: kube-gc, severity: warning}
            exp_annotations:
              summary: kube-gc has been paused for a day, and collects nothing.
              description: Remove kube-gc/pause and kube-gc/pause-until from the Namespace kube-system.

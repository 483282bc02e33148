# Prometheus alerting rules. The waits suit a run every ten minutes; lengthen them with the schedule.
groups:
  - name: kube-gc
    rules:
      - alert: KubeGCMetricsAbsent
        expr: absent(kube_gc_last_run_timestamp_seconds)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: kube-gc has reported nothing for an hour.
          description: Check that its pod starts, and that it can reach the Pushgateway.

      - alert: KubeGCNotRunning
        expr: time() - kube_gc_last_run_timestamp_seconds > 3600
        labels: {severity: warning}
        annotations:
          summary: kube-gc last reported {{ $value | humanizeDuration }} ago.
          description: Check that the CronJob is not suspended, and that its pod starts and is not killed.

      # By exit code, so that it also fires when no run has ever succeeded.
      - alert: KubeGCFailing
        expr: kube_gc_exit_code != 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: kube-gc keeps exiting with code {{ $value }}.
          description: The log of its last Job says why.

      - alert: KubeGCCannotRead
        expr: kube_gc_unreadable_kinds > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: kube-gc cannot read {{ $value }} kinds, and keeps what depends on them.
          description: Its report names the missing permission or the broken API group.

      - alert: KubeGCDeletesFailing
        expr: kube_gc_failed_objects > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: kube-gc failed to delete {{ $value }} objects.
          description: Look for a missing permission, an admission webhook or a failing archive.

      - alert: KubeGCNoticesFailing
        expr: kube_gc_failed_stamps > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: kube-gc failed to give or withdraw {{ $value }} notices, so those objects do not go.
          description: Look for a target that cannot be reached, a namespace with no target, or a missing permission to patch.

      - alert: KubeGCFallingBehind
        expr: kube_gc_deferred_objects > 0 unless kube_gc_paused == 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: Every run for two hours has left work undone, now {{ $value }} objects.
          description: Raise --max-rate, --deadline or --max-deletions.

      - alert: KubeGCCannotDecide
        expr: kube_gc_kept_objects{reason="Undetermined"} > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Every run for an hour has kept objects that it cannot judge, now {{ $value }}.
          description: Its report lists them as Undetermined, and "kube-gc why" gives the cause for each.

      - alert: KubeGCObjectsKeepChanging
        expr: kube_gc_changed_objects > 0
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: Every run for two hours has left due objects because they changed, now {{ $value }}.
          description: Its report lists them as changed. Look for a controller that keeps writing to them.

      - alert: KubeGCOverThreshold
        expr: kube_gc_threshold_objects > kube_gc_threshold_max
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.rule }} is over its threshold, at {{ $value }} objects."
          description: The report says what holds them. Kubernetes' own pod collector ignores keep marks.

      - alert: KubeGCOnlyReporting
        expr: kube_gc_dry_run == 1
        for: 7d
        labels: {severity: info}
        annotations:
          summary: kube-gc has deleted nothing for a week, because it only reports.
          description: Turn off reportOnly or --dry-run once the reports look right.

      - alert: KubeGCStillPaused
        expr: kube_gc_paused == 1
        for: 1d
        labels: {severity: warning}
        annotations:
          summary: kube-gc has been paused for a day, and collects nothing.
          description: Remove kube-gc/pause and kube-gc/pause-until from the Namespace kube-system.

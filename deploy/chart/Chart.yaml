apiVersion: v2
name: kube-gc
description: A policy-driven garbage collector for Kubernetes, as a CronJob
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.25.0-0"

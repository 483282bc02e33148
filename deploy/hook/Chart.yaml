apiVersion: v2
name: leaky-app
description: An example chart whose hooks outlive it, with the kube-gc hook that removes them
type: application
version: 0.2.0

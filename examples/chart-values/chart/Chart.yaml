apiVersion: v2
name: disks
version: 1.0.0

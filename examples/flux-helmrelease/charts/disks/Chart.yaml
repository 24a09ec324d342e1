apiVersion: v2
name: disks
version: 1.0.0
appVersion: "1.0"

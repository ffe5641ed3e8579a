# Written by infra/generate from the types in pod-broker-crds. Do not edit.
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    app.broker/version: "0.1.0"
  name: "brokerappuserconfigs.gcp.solutions"
spec:
  group: "gcp.solutions"
  names:
    kind: "BrokerAppUserConfig"
    categories:
    - "podbroker"
    plural: "brokerappuserconfigs"
    shortNames:
    - "bauc"
    singular: "brokerappuserconfig"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.appName"
      name: "App"
      priority: 0
      type: "string"
    - jsonPath: ".spec.user"
      name: "User"
      priority: 0
      type: "string"
    - jsonPath: ".status.phase"
      name: "Phase"
      priority: 0
      type: "string"
    - jsonPath: ".status.reason"
      name: "Reason"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    - jsonPath: ".status.url"
      name: "URL"
      priority: 1
      type: "string"
    - jsonPath: ".status.message"
      name: "Message"
      priority: 1
      type: "string"
    name: "v1"
    schema:
      openAPIV3Schema:
        description: "One user's session of one app."
        properties:
          spec:
            description: "Whose session this is, and what they wish of it."
            properties:
              appName:
                description: "The BrokerAppConfig to run. Immutable."
                maxLength: 63
                minLength: 1
                type: "string"
              deleteHome:
                description: "Deletes the home whose status.home.uid this is, once\
                  \ state is Stopped and the pod has gone."
                maxLength: 63
                type: "string"
              imageRepo:
                description: "The image's repository. The app's own, or one that AuthorizedUserRepoPattern\
                  \ allows."
                type: "string"
              imageTag:
                description: "The image's tag. Applies at the next start."
                type: "string"
              keepUntil:
                description: "Keeps the session from sleeping until this RFC 3339\
                  \ time, as far as idle.maxExtension and maxAge allow."
                pattern: "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[-+]\\\
                  d\\d:\\d\\d)$"
                type: "string"
              nodeTier:
                description: "One of the app's tiers. Applies at the next start."
                type: "string"
              params:
                additionalProperties:
                  type: "string"
                description: "Values for the app's userParams. They apply at the next\
                  \ start."
                type: "object"
              run:
                description: "Raise this above status.run to wake, retry or restart\
                  \ the session."
                format: "int64"
                minimum: 0.0
                type: "integer"
              sessionName:
                description: "Tells several sessions of one user and app apart. Immutable."
                maxLength: 63
                minLength: 1
                type: "string"
              shares:
                description: "Who may enter the session besides its owner. Host routing\
                  \ only."
                items:
                  properties:
                    group:
                      description: "A group whose members are guests."
                      maxLength: 254
                      minLength: 1
                      type: "string"
                    until:
                      description: "When the share ends, such as 2030-01-31T17:00:00Z."
                      pattern: "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[-+]\\\
                        d\\d:\\d\\d)$"
                      type: "string"
                    user:
                      description: "A guest's e-mail address."
                      maxLength: 254
                      minLength: 1
                      type: "string"
                  required:
                  - "until"
                  type: "object"
                  x-kubernetes-validations:
                  - message: "a share has either user or group"
                    rule: "has(self.user) != has(self.group)"
                maxItems: 50
                type: "array"
              state:
                default: "Stopped"
                description: "Whether the session should run. Default: Stopped."
                enum:
                - "Running"
                - "Stopped"
                type: "string"
              tags:
                description: "Kept for objects that Selkies wrote. The known tags\
                  \ are in the app's status.images."
                items:
                  type: "string"
                type: "array"
              user:
                description: "The owner's e-mail address. Immutable."
                maxLength: 254
                minLength: 1
                type: "string"
            required:
            - "appName"
            - "user"
            type: "object"
            x-kubernetes-validations:
            - message: "appName is immutable"
              rule: "self.appName == oldSelf.appName"
            - message: "user is immutable"
              rule: "self.user == oldSelf.user"
            - message: "sessionName is immutable"
              rule: "has(self.sessionName) == has(oldSelf.sessionName) && (!has(self.sessionName)\
                \ || self.sessionName == oldSelf.sessionName)"
          status:
            description: "Written by the controller."
            properties:
              conditions:
                description: "Ready says whether the app answers."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When status last changed."
                      type: "string"
                    message:
                      description: "The cause, for people."
                      type: "string"
                    observedGeneration:
                      description: "The generation that this condition describes."
                      format: "int64"
                      type: "integer"
                    reason:
                      description: "The cause, as one word."
                      type: "string"
                    status:
                      description: "True or False."
                      type: "string"
                    type:
                      description: "The aspect described."
                      type: "string"
                  required:
                  - "status"
                  - "type"
                  type: "object"
                type: "array"
              extendableUntil:
                description: "How far spec.keepUntil can put stopsAt off. Absent if\
                  \ it cannot."
                type: "string"
              home:
                description: "The session's home, if it has one."
                properties:
                  message:
                    description: "The same, for people."
                    type: "string"
                  reason:
                    description: "What is being done to it, or cannot be: Growing,\
                      \ CannotGrow, InUse, Deleting or CannotDelete."
                    type: "string"
                  size:
                    description: "How much the home holds."
                    type: "string"
                  uid:
                    description: "The UID of the claim. Put it in spec.deleteHome\
                      \ to delete the home."
                    type: "string"
                type: "object"
              instance:
                description: "The UID of the pod that this status describes. It also\
                  \ records the claim of a warm pod."
                type: "string"
              lastStart:
                description: "The latest start that succeeded. The launcher takes\
                  \ an app's usual start time from these."
                properties:
                  at:
                    description: "When the app answered."
                    type: "string"
                  millis:
                    description: "How many milliseconds that took, without any wait\
                      \ in the queue."
                    format: "int64"
                    type: "integer"
                  tier:
                    description: "The tier that it ran on."
                    type: "string"
                type: "object"
              message:
                description: "Why it stands there, for people."
                type: "string"
              newRevision:
                description: "A newer revision, of which the last run was told. The\
                  \ next start takes it."
                type: "string"
              observedGeneration:
                description: "The generation that this status describes."
                format: "int64"
                type: "integer"
              phase:
                description: "Where the session stands."
                enum:
                - "Failed"
                - "Queued"
                - "Running"
                - "Sleeping"
                - "Starting"
                - "Stopped"
                - "Stopping"
                type: "string"
              phaseSince:
                description: "When the phase last changed."
                type: "string"
              probeFailure:
                description: "Why the idle probe tells nothing, so that traffic counts\
                  \ instead."
                type: "string"
              queuePosition:
                description: "While Queued, the place in the queue. 1 is next."
                format: "int32"
                type: "integer"
              queuedAt:
                description: "While Queued, when the session joined the queue, which\
                  \ decides its place."
                type: "string"
              reason:
                description: "Why it stands there, as one word."
                type: "string"
              revision:
                description: "The revision of the app that the pod runs."
                type: "string"
              run:
                description: "The spec.run that was last admitted. A session that\
                  \ has ended stays so until spec.run exceeds it."
                format: "int64"
                type: "integer"
              startedAt:
                description: "When this run first answered."
                type: "string"
              stopReason:
                description: "The limit behind stopsAt: Idle, MaxAge or BudgetSpent."
                type: "string"
              stopsAt:
                description: "When the session will sleep or stop, unless it is used."
                type: "string"
              stopsSoon:
                description: "True once stopsAt is so near that the owner is warned."
                type: "boolean"
              url:
                description: "Where the owner reaches the session."
                type: "string"
              usedAt:
                description: "The last use that the app's idle probe told of."
                type: "string"
            type: "object"
        type: "object"
        x-kubernetes-validations:
        - message: "spec is required"
          rule: "has(self.spec)"
    served: true
    storage: true
    subresources:
      status: {}

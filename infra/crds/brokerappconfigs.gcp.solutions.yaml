# Written by infra/generate from the types in pod-broker-crds. Do not edit.
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    app.broker/version: "0.1.0"
  name: "brokerappconfigs.gcp.solutions"
spec:
  group: "gcp.solutions"
  names:
    kind: "BrokerAppConfig"
    categories:
    - "podbroker"
    plural: "brokerappconfigs"
    shortNames:
    - "bac"
    singular: "brokerappconfig"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.displayName"
      name: "Display Name"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: "Ready"
      priority: 0
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
      name: "Reason"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    - jsonPath: ".spec.defaultRepo"
      name: "Image"
      priority: 1
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      name: "Message"
      priority: 1
      type: "string"
    name: "v1"
    schema:
      openAPIV3Schema:
        description: "An app that users can launch."
        properties:
          spec:
            description: "What the app runs, who may use it and what they may choose."
            properties:
              appEnv:
                description: "Environment variables of the container. $(NAME) expands\
                  \ earlier ones."
                items:
                  properties:
                    name:
                      description: "The variable's name."
                      type: "string"
                    value:
                      description: "The variable's value."
                      type: "string"
                  required:
                  - "name"
                  - "value"
                  type: "object"
                type: "array"
              appParams:
                description: "For Selkies apps: constants for a bundle's templates."
                items:
                  properties:
                    default:
                      description: "The constant's value."
                      type: "string"
                    displayName:
                      description: "Has no effect."
                      type: "string"
                    name:
                      description: "The constant's name."
                      type: "string"
                    type:
                      description: "Has no effect."
                      type: "string"
                  required:
                  - "default"
                  - "name"
                  type: "object"
                type: "array"
              authorization:
                description: "A ConfigMap that adds to authorizedUsers, one pattern\
                  \ a line."
                properties:
                  configMapRef:
                    description: "The ConfigMap, in the broker's namespace."
                    properties:
                      name:
                        description: "The ConfigMap's name."
                        type: "string"
                    required:
                    - "name"
                    type: "object"
                required:
                - "configMapRef"
                type: "object"
              authorizedGroups:
                description: "Groups whose members may launch."
                items:
                  type: "string"
                type: "array"
              authorizedUsers:
                description: "RE2 patterns, each matched against a whole address.\
                  \ With no authorizedUsers, authorizedGroups or authorization, everyone\
                  \ who can sign in may launch."
                items:
                  type: "string"
                type: "array"
              bundle:
                description: "For Selkies apps: the ConfigMap of templates that stands\
                  \ in for container."
                properties:
                  configMapRef:
                    description: "The ConfigMap, in the broker's namespace."
                    properties:
                      name:
                        description: "The ConfigMap's name."
                        type: "string"
                    required:
                    - "name"
                    type: "object"
                required:
                - "configMapRef"
                type: "object"
              container:
                description: "How to run the app and reach it."
                properties:
                  args:
                    description: "Further arguments. $(NAME) expands variables."
                    items:
                      type: "string"
                    type: "array"
                  command:
                    description: "The program and its arguments. $(NAME) expands variables.\
                      \ Default: the image's entry point."
                    items:
                      type: "string"
                    type: "array"
                  headers:
                    additionalProperties:
                      type: "string"
                    description: "Headers set on every request to the app. $(NAME)\
                      \ expands variables."
                    type: "object"
                  launchPath:
                    description: "The page below the app's base that the launcher\
                      \ opens."
                    type: "string"
                  port:
                    description: "The port on which the app serves HTTP. Required\
                      \ on a cluster."
                    format: "int32"
                    maximum: 65535.0
                    minimum: 1.0
                    type: "integer"
                  readinessPath:
                    description: "A path below the app's base that answers 2xx or\
                      \ 3xx once it is ready. Default: the port accepts a connection."
                    type: "string"
                  shmSize:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The size of /dev/shm. It counts towards the memory\
                      \ limit."
                    x-kubernetes-int-or-string: true
                  startTimeout:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "How long the started program may take to answer.\
                      \ Default: 5m."
                    x-kubernetes-int-or-string: true
                  stripPrefix:
                    description: "Under path routing, removes /<app> before a request\
                      \ reaches the app. Default: true."
                    type: "boolean"
                  turn:
                    description: "Whether sessions get credentials for the broker's\
                      \ TURN server, if it has one. Default: true, unless egress.mode\
                      \ is listed or none."
                    type: "boolean"
                type: "object"
              defaultRepo:
                description: "The image's repository. Required on a cluster; local\
                  \ mode ignores it."
                type: "string"
              defaultTag:
                description: "The image's tag, or a sha256: digest. Quote a tag that\
                  \ looks like a number."
                type: "string"
              defaultTier:
                description: "The tier used unless the user picks another. Default:\
                  \ the first."
                maxLength: 63
                type: "string"
              deployment:
                description: "For Selkies apps: the pool of a bundle of type deployment."
                properties:
                  replicas:
                    description: "The pool's size."
                    format: "int32"
                    minimum: 0.0
                    type: "integer"
                  selector:
                    description: "The label selector of the pool's pods."
                    type: "string"
                type: "object"
              description:
                description: "One or two sentences for the app's card."
                type: "string"
              disableOptions:
                description: "Refuses every choice that differs from the app's defaults."
                type: "boolean"
              disableSharing:
                description: "Forbids owners to share their sessions, and shuts out\
                  \ the guests that they have."
                type: "boolean"
              disabled:
                description: "Hides the app and refuses new launches. Running sessions\
                  \ go on."
                type: "boolean"
              displayName:
                description: "The name shown in the launcher. Default: metadata.name."
                type: "string"
              domains:
                description: "Host names at which each user reaches their own session.\
                  \ Of two apps, the older keeps a name."
                items:
                  type: "string"
                type: "array"
              editors:
                description: "For Selkies apps: patterns of the users for whom Editable\
                  \ is true. Nobody can publish."
                items:
                  type: "string"
                type: "array"
              egress:
                description: "Where the app's pods may connect to. Default: DNS and\
                  \ public addresses."
                properties:
                  mode:
                    description: "none: only the broker's port for pods. internet:\
                      \ DNS, public addresses and ranges. listed: DNS and ranges."
                    enum:
                    - "internet"
                    - "listed"
                    - "none"
                    type: "string"
                  ranges:
                    description: "Address ranges in CIDR form, such as 10.20.0.0/16."
                    items:
                      type: "string"
                    type: "array"
                required:
                - "mode"
                type: "object"
              enableUserConfigAuth:
                description: "When true, users may change only userWritableFields\
                  \ and userWritableParams."
                type: "boolean"
              home:
                description: "A volume for each session that outlives its pods."
                properties:
                  mountPath:
                    description: "Where the volume is mounted, and the value of HOME.\
                      \ Default: /home/user."
                    type: "string"
                  size:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The size of a claim. Raising it grows existing ones\
                      \ where their class allows. Default: 10Gi."
                    x-kubernetes-int-or-string: true
                  storageClassName:
                    description: "The storage class of a new claim. Default: the cluster's."
                    type: "string"
                type: "object"
              icon:
                description: "The card's icon: an https:, http: or data:image/ URL."
                type: "string"
              idle:
                description: "When an unused session sleeps."
                properties:
                  maxExtension:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "How far beyond the time-out a user may keep an unused\
                      \ session awake. 0 means not at all. Default: 12h."
                    x-kubernetes-int-or-string: true
                  probe:
                    description: "Asks the app whether it is in use. While it answers,\
                      \ traffic does not count."
                    properties:
                      field:
                        description: "The field that holds the time of the last use,\
                          \ or a busy flag. Dots lead into objects."
                        type: "string"
                      path:
                        description: "A path below the app's base that answers with\
                          \ JSON."
                        type: "string"
                    required:
                    - "field"
                    - "path"
                    type: "object"
                  timeout:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "How long a session may go unused, such as 30m. 0\
                      \ means for ever. Default: 1h."
                    x-kubernetes-int-or-string: true
                  traffic:
                    description: "Whether traffic counts as use. With false, only\
                      \ the probe and the pod's own word do. Default: true."
                    type: "boolean"
                type: "object"
              images:
                additionalProperties:
                  properties:
                    digest:
                      description: "The digest to use in place of a tag."
                      type: "string"
                    name:
                      description: "Has no effect."
                      type: "string"
                    newRepo:
                      description: "The repository to use."
                      type: "string"
                    newTag:
                      description: "The tag to use."
                      type: "string"
                    oldRepo:
                      description: "The repository to replace."
                      type: "string"
                  type: "object"
                description: "For Selkies apps: image substitutions in a bundle."
                type: "object"
              launchURL:
                description: "For Selkies apps: the link that opens a bundle."
                type: "string"
              maxAge:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "The longest that one run may last, such as 12h. Default:\
                  \ no limit."
                x-kubernetes-int-or-string: true
              maxSessions:
                description: "The most sessions that may run at once. Further ones\
                  \ queue. Default: no limit."
                format: "int32"
                minimum: 0.0
                type: "integer"
              metadata:
                additionalProperties:
                  type: "string"
                description: "Free-form strings that the API passes on to clients."
                type: "object"
              name:
                description: "For Selkies apps: must equal metadata.name."
                type: "string"
              nodeTiers:
                description: "The machine sizes on offer."
                items:
                  properties:
                    authorizedGroups:
                      description: "Groups whose members may pick this tier. Default:\
                        \ all users of the app."
                      items:
                        type: "string"
                      type: "array"
                    costPerHour:
                      description: "The price that is shown beside the tier."
                      minimum: 0.0
                      type: "number"
                    maxSessions:
                      description: "The most sessions of this app that may run on\
                        \ this tier at once. Further ones queue."
                      format: "int32"
                      minimum: 0.0
                      type: "integer"
                    name:
                      description: "The name that users see."
                      maxLength: 63
                      type: "string"
                    nodeLabel:
                      description: "Runs on nodes labelled and tainted app.broker/tier=<nodeLabel>.\
                        \ Default: any node."
                      type: "string"
                    placeholders:
                      description: "Idle pods of low priority that keep nodes up for\
                        \ sessions to come. Default: none."
                      properties:
                        schedule:
                          description: "Times of the week that have another size."
                          properties:
                            timeZone:
                              description: "The zone whose clocks the windows follow,\
                                \ such as Europe/Berlin or UTC."
                              type: "string"
                            windows:
                              description: "The times that have a size of their own.\
                                \ Where they overlap, the largest size counts."
                              items:
                                properties:
                                  days:
                                    description: "The days on which the window opens.\
                                      \ Default: every day."
                                    items:
                                      enum:
                                      - "Fri"
                                      - "Mon"
                                      - "Sat"
                                      - "Sun"
                                      - "Thu"
                                      - "Tue"
                                      - "Wed"
                                      type: "string"
                                    type: "array"
                                  from:
                                    description: "When it opens, such as 08:45."
                                    type: "string"
                                  size:
                                    description: "The size while it is open."
                                    format: "int32"
                                    minimum: 0.0
                                    type: "integer"
                                  to:
                                    description: "When it closes, such as 17:00 or\
                                      \ 24:00. A time before from is on the next day."
                                    type: "string"
                                required:
                                - "from"
                                - "size"
                                - "to"
                                type: "object"
                              maxItems: 64
                              type: "array"
                          required:
                          - "timeZone"
                          - "windows"
                          type: "object"
                        size:
                          description: "For how many more sessions room is kept. Default:\
                            \ 0."
                          format: "int32"
                          minimum: 0.0
                          type: "integer"
                      type: "object"
                    resources:
                      description: "The container's requests and limits, GPUs included."
                      properties:
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            x-kubernetes-int-or-string: true
                          description: "Amounts that the container may not exceed,\
                            \ by resource name."
                          type: "object"
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            x-kubernetes-int-or-string: true
                          description: "Amounts reserved for the container, by resource\
                            \ name."
                          type: "object"
                      type: "object"
                  required:
                  - "name"
                  type: "object"
                maxItems: 32
                type: "array"
              podTemplate:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                description: "Metadata and spec merged over the generated pod, whose\
                  \ container is named app."
                type: "object"
                x-kubernetes-preserve-unknown-fields: true
              provides:
                description: "Secrets and ConfigMaps of the broker's namespace that\
                  \ are copied beside the pod."
                properties:
                  configMaps:
                    description: "Names of ConfigMaps."
                    items:
                      type: "string"
                    type: "array"
                  secrets:
                    description: "Names of Secrets. The broker's own are refused."
                    items:
                      type: "string"
                    type: "array"
                type: "object"
              serviceName:
                description: "For Selkies apps: the name of a bundle's main Service."
                type: "string"
              shutdownHooks:
                description: "Scripts that run, in order, before the app is told to\
                  \ end."
                items:
                  properties:
                    command:
                      description: "A script for sh."
                      type: "string"
                    container:
                      description: "The container in which the command runs. Default:\
                        \ app, or in a bundle the pod's first."
                      type: "string"
                    selector:
                      description: "For Selkies apps: labels that pick one of a bundle's\
                        \ pods."
                      type: "string"
                  type: "object"
                type: "array"
              shutdownTimeout:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "How long shutdownHooks may take together, up to 10m.\
                  \ Default: 30s."
                x-kubernetes-int-or-string: true
              type:
                description: "For Selkies apps: whether a bundle runs for each user\
                  \ or as a pool."
                enum:
                - "deployment"
                - "statefulset"
                type: "string"
              userBundles:
                description: "For Selkies apps: templates applied for each user."
                items:
                  properties:
                    configMapRef:
                      description: "The ConfigMap, in the broker's namespace."
                      properties:
                        name:
                          description: "The ConfigMap's name."
                          type: "string"
                      required:
                      - "name"
                      type: "object"
                  required:
                  - "configMapRef"
                  type: "object"
                type: "array"
              userParams:
                description: "Options that a user may set. Each reaches the container\
                  \ as BROKER_PARAM_<name>."
                items:
                  properties:
                    default:
                      description: "The value unless the user sets another. Default:\
                        \ \"false\" or empty."
                      type: "string"
                    displayName:
                      description: "The label in the launcher. Default: the name."
                      type: "string"
                    name:
                      description: "The option's name."
                      type: "string"
                    regexp:
                      description: "An RE2 pattern that the whole of a string must\
                        \ match."
                      type: "string"
                    type:
                      description: "A bool is \"true\" or \"false\". Default: string."
                      enum:
                      - "bool"
                      - "string"
                      type: "string"
                  required:
                  - "name"
                  type: "object"
                type: "array"
              userWritableFields:
                description: "The session fields that users may change under enableUserConfigAuth."
                items:
                  enum:
                  - "imageRepo"
                  - "imageTag"
                  - "nodeTier"
                  type: "string"
                type: "array"
              userWritableParams:
                description: "The params that users may change under enableUserConfigAuth."
                items:
                  type: "string"
                type: "array"
              version:
                description: "For Selkies apps: has no effect."
                type: "string"
              warmPool:
                description: "Pods kept ready for launches with the default options.\
                  \ An app with a home cannot have any."
                properties:
                  schedule:
                    description: "Times of the week at which the pool has another\
                      \ size."
                    properties:
                      timeZone:
                        description: "The zone whose clocks the windows follow, such\
                          \ as Europe/Berlin or UTC."
                        type: "string"
                      windows:
                        description: "The times that have a size of their own. Where\
                          \ they overlap, the largest size counts."
                        items:
                          properties:
                            days:
                              description: "The days on which the window opens. Default:\
                                \ every day."
                              items:
                                enum:
                                - "Fri"
                                - "Mon"
                                - "Sat"
                                - "Sun"
                                - "Thu"
                                - "Tue"
                                - "Wed"
                                type: "string"
                              type: "array"
                            from:
                              description: "When it opens, such as 08:45."
                              type: "string"
                            size:
                              description: "The size while it is open."
                              format: "int32"
                              minimum: 0.0
                              type: "integer"
                            to:
                              description: "When it closes, such as 17:00 or 24:00.\
                                \ A time before from is on the next day."
                              type: "string"
                          required:
                          - "from"
                          - "size"
                          - "to"
                          type: "object"
                        maxItems: 64
                        type: "array"
                    required:
                    - "timeZone"
                    - "windows"
                    type: "object"
                  size:
                    description: "How many pods are kept ready."
                    format: "int32"
                    minimum: 0.0
                    type: "integer"
                type: "object"
            type: "object"
            x-kubernetes-validations:
            - message: "an app has either container or bundle"
              rule: "has(self.container) != has(self.bundle)"
            - message: "defaultTier must name one of nodeTiers"
              rule: "!has(self.defaultTier) || !has(self.nodeTiers) || self.nodeTiers.exists(t,\
                \ t.name == self.defaultTier)"
          status:
            description: "Written by the controller."
            properties:
              conditions:
                description: "Ready says whether the app can be launched, and DomainsAccepted\
                  \ whether it has all its domains. DomainsRouted and CertificateReady\
                  \ tell of their HTTPRoute and Certificate. RoutesAccepted appears\
                  \ when a bundle has a rule that is not served, and ImagesPulled\
                  \ when pre-pulling fails."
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
              domains:
                description: "Those of spec.domains that lead to this app."
                items:
                  type: "string"
                type: "array"
              images:
                description: "The tags that users may pick, for each repository that\
                  \ is listed."
                items:
                  properties:
                    complete:
                      description: "Whether the latest listing worked and these are\
                        \ all. Only then are other tags refused."
                      type: "boolean"
                    message:
                      description: "Why the list is not complete."
                      type: "string"
                    repository:
                      description: "The repository, as the app or a session names\
                        \ it."
                      type: "string"
                    tags:
                      description: "Its tags as last listed, the highest first. Absent\
                        \ if no listing has worked yet."
                      items:
                        type: "string"
                      type: "array"
                  type: "object"
                type: "array"
              observedGeneration:
                description: "The generation that this status describes."
                format: "int64"
                type: "integer"
              revision:
                description: "A digest of what the app runs."
                type: "string"
              warmPool:
                description: "How the warm pool stands, if the app has one."
                properties:
                  message:
                    description: "What keeps the pool from filling, for people."
                    type: "string"
                  outdated:
                    description: "How many of the ready ones run an earlier revision,\
                      \ and wait to be replaced."
                    format: "int32"
                    type: "integer"
                  ready:
                    description: "How many could be claimed now."
                    format: "int32"
                    type: "integer"
                  reason:
                    description: "What keeps the pool from filling, as one word."
                    type: "string"
                  size:
                    description: "How many pods are wanted now."
                    format: "int32"
                    type: "integer"
                type: "object"
            type: "object"
        type: "object"
        x-kubernetes-validations:
        - message: "spec is required"
          rule: "has(self.spec)"
        - message: "an app's name is a DNS label of at most 40 characters"
          rule: "size(self.metadata.name) <= 40 && self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')"
        - message: "this name is one of the broker's own routes"
          rule: "!(self.metadata.name in ['api', 'broker', 'reservation-broker', 'publish',\
            \ 'healthz', 'readyz'])"
    served: true
    storage: true
    subresources:
      status: {}

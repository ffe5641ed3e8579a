# As the last release applied it, with no mark of its version. Never regenerate this.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "brokerusers.gcp.solutions"
spec:
  group: "gcp.solutions"
  names:
    kind: "BrokerUser"
    categories:
    - "podbroker"
    plural: "brokerusers"
    shortNames:
    - "bu"
    singular: "brokeruser"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    - jsonPath: ".spec.groups"
      name: "Groups"
      priority: 0
      type: "string"
    - jsonPath: ".spec.suspended"
      name: "Suspended"
      priority: 0
      type: "boolean"
    - jsonPath: ".spec.user"
      name: "User"
      priority: 0
      type: "string"
    name: "v1"
    schema:
      openAPIV3Schema:
        description: "The broker's own record of a user."
        properties:
          spec:
            description: "Written by the gateway."
            properties:
              formerly:
                description: "Earlier addresses of the user. Their namespace may be\
                  \ annotated with one of these."
                items:
                  type: "string"
                type: "array"
              groups:
                description: "The groups that the provider last named."
                items:
                  type: "string"
                type: "array"
              groupsConfirmedAt:
                description: "When the provider last named the groups. Without it,\
                  \ they never go stale."
                type: "string"
              id:
                description: "The id in the names of the user's namespace and homes.\
                  \ Default: a hash of the address."
                pattern: "^[0-9a-f]{10}$"
                type: "string"
              issuer:
                description: "The provider of the one account that may use this address."
                type: "string"
              movingTo:
                description: "Set while an admin moves this address's homes, to where\
                  \ they go or to nobody."
                type: "string"
              revokedAt:
                description: "What the provider issued, or whom it signed in, before\
                  \ this time is refused. Set by admins."
                type: "string"
              signedOutAt:
                description: "Browsers that signed in before this time are signed\
                  \ out."
                type: "string"
              subject:
                description: "The provider's id of that account."
                type: "string"
              suspended:
                description: "Refuses the user everything, and stops their sessions.\
                  \ Their homes are kept."
                type: "boolean"
              tokens:
                description: "The user's API tokens."
                items:
                  properties:
                    createdAt:
                      description: "When it was made."
                      type: "string"
                    expiresAt:
                      description: "When it stops working."
                      type: "string"
                    hash:
                      description: "The SHA-256 of the token, in hex."
                      type: "string"
                    name:
                      description: "What the user calls it."
                      type: "string"
                  required:
                  - "createdAt"
                  - "expiresAt"
                  - "hash"
                  - "name"
                  type: "object"
                type: "array"
              user:
                description: "The user's e-mail address. Immutable."
                maxLength: 254
                minLength: 1
                type: "string"
            required:
            - "user"
            type: "object"
            x-kubernetes-validations:
            - message: "user is immutable"
              rule: "self.user == oldSelf.user"
          status:
            type: "object"
        type: "object"
        x-kubernetes-validations:
        - message: "spec is required"
          rule: "has(self.spec)"
    served: true
    storage: true

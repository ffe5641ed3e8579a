paths:
  /api/v1/admin/app-reviews:
    post:
      operationId: reviewApp
      summary: For editors, validates an app's text and renders its objects. Nothing is stored
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [yaml]
              additionalProperties: false
              properties:
                yaml: {type: string, description: One BrokerAppConfig.}
                app: {type: [string, "null"], description: "The app that is being edited, whose name the text must keep."}
      responses:
        "200": {description: "The review, of a text with errors too.", content: {application/json: {schema: {$ref: "#/components/schemas/AppReview"}}}}
  /api/v1/admin/app-sources:
    post:
      operationId: registerApp
      summary: For editors, registers an app
      description: A name that is taken gets 409 with the reason AppExists.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [yaml]
              additionalProperties: false
              properties: {yaml: {type: string, description: One BrokerAppConfig.}}
      responses:
        "201": {description: The app as it is stored., content: {application/json: {schema: {$ref: "#/components/schemas/AppSource"}}}}
  /api/v1/admin/app-sources/{app}:
    parameters: [{$ref: "#/components/parameters/app"}]
    get:
      operationId: getAppSource
      summary: For editors, an app's text
      responses:
        "200": {description: The app as it is stored., content: {application/json: {schema: {$ref: "#/components/schemas/AppSource"}}}}
    put:
      operationId: replaceAppSource
      summary: For editors, replaces an app's text if nobody else has changed it
      description: Otherwise 409 with the reason EditConflict, or with the reason that readOnly gives.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [yaml, version]
              additionalProperties: false
              properties:
                yaml: {type: string, description: One BrokerAppConfig of this name.}
                version: {type: string, description: That of the text which was edited.}
      responses:
        "200": {description: The app as it is stored., content: {application/json: {schema: {$ref: "#/components/schemas/AppSource"}}}}
components:
  schemas:
    AppSource:
      type: object
      properties:
        name: {type: string}
        yaml: {type: string}
        version: {type: string}
        place: {type: string, description: "Where it is kept, in people's words."}
        readOnly:
          type: [object, "null"]
          description: Why it cannot be saved, and where to edit it instead.
          properties: {reason: {type: string}, message: {type: string}}
    AppReview:
      type: object
      properties:
        valid: {type: boolean}
        name: {type: [string, "null"]}
        findings:
          type: array
          maxItems: 100
          items:
            type: object
            properties:
              line: {type: integer, description: "Counted from 1, or 0 for the text as a whole."}
              field: {type: string}
              severity: {type: string, enum: [error, warning]}
              message: {type: string}
        objects:
          type: array
          items:
            type: object
            properties: {kind: {type: string}, name: {type: string}, yaml: {type: string}}
        noObjects: {type: [string, "null"], description: Why a valid text has no objects.}

paths:
  /api/v1/banner:
    get:
      operationId: getBanner
      summary: The message that admins show to everyone, if any
      responses:
        "200": {description: The banner that is now showing., content: {application/json: {schema: {$ref: "#/components/schemas/BannerAnswer"}}}}
  /api/v1/admin/banner:
    put:
      operationId: setBanner
      summary: For admins, sets the banner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [message]
              additionalProperties: false
              properties:
                message: {type: string, minLength: 1, maxLength: 500, description: Plain text. Line breaks become spaces.}
                level: {type: string, enum: [info, warning, critical], default: info}
                until: {type: [string, "null"], format: date-time, description: "When it ends. Default: when it is removed."}
      responses:
        "200": {description: The banner that is now showing., content: {application/json: {schema: {$ref: "#/components/schemas/BannerAnswer"}}}}
    delete:
      operationId: removeBanner
      summary: For admins, removes the banner
      responses:
        "200": {description: The banner that is now showing., content: {application/json: {schema: {$ref: "#/components/schemas/BannerAnswer"}}}}
components:
  schemas:
    BannerAnswer:
      type: object
      properties:
        banner:
          type: [object, "null"]
          properties:
            message: {type: string}
            level: {type: string, enum: [info, warning, critical]}
            until: {type: [string, "null"], format: date-time}

locals {
  # Where Google's proxies and health checks come from.
  balancer_ranges = ["35.191.0.0/16", "130.211.0.0/22"]
  # infra/gke/deploy fills these from Secret Manager.
  oauth_secret = "${local.name}-oauth"
  turn_secret  = "${local.name}-turn"

  user_domains = local.iap ? [] : [for user in var.users : lower(trimprefix(user, "domain:"))]
  # An address proves nothing at Google, where a private account can be made with a company's.
  required_claims = { for name in local.user_domains : "hd" => name if var.oidc_issuer == "https://accounts.google.com" }

  helm_values = {
    image         = { repository = "${local.repositories.broker}/broker" }
    url           = "https://${local.host}"
    sessionDomain = local.session_domain
    aliases       = var.aliases
    admins        = var.admins

    auth = {
      mode = var.auth
      oidc = { for key, value in { issuer = var.oidc_issuer, clientId = var.oauth_client_id, existingSecret = local.oauth_secret } : key => value if !local.iap }
    }

    settings = merge(
      { for key, value in { sign-in = { allowed-domains = local.user_domains } } : key => value if length(local.user_domains) > 0 },
      { for key, value in { oidc = { required-claims = local.required_claims } } : key => value if length(local.required_claims) > 0 },
    )

    exposure = {
      type = "gateway"
      gateway = {
        className      = "gke-l7-global-external-managed"
        annotations    = { "networking.gke.io/certmap" = google_certificate_manager_certificate_map.this.name }
        addresses      = [{ type = "NamedAddress", value = google_compute_global_address.this.name }]
        requestTimeout = "" # GKE refuses a route with time-outs, and takes gke.timeoutSeconds instead
      }
    }

    gke = {
      enabled         = true
      sslPolicy       = google_compute_ssl_policy.this.name
      securityPolicy  = join("", google_compute_security_policy.this[*].name)
      iap             = { for key, value in { clientId = var.oauth_client_id, existingSecret = local.oauth_secret } : key => value if local.iap }
      appBuildAccount = google_service_account.app_build.email
    }

    # The load balancer appends its own address to X-Forwarded-For, after the client's.
    trustedProxies = concat(local.balancer_ranges, [google_compute_global_address.this.address])
    networkPolicy  = { from = [for range in local.balancer_ranges : { ipBlock = { cidr = range } }] }
    tls            = { profile = { type = var.tls_profile } }
    # Long enough for two failed health checks, and for the news to reach Google's proxies.
    shutdown = { delaySeconds = 30 }

    # What the templates of Selkies bundles ask for.
    extraEnv = [{ name = "PROJECT_ID", value = var.project }, { name = "POD_BROKER_PARAM_Region", value = var.region }]

    turn = {
      urls = flatten([
        for turn in google_compute_address.turn : [for transport in ["udp", "tcp"] : "turn:${turn.address}:${local.turn_port}?transport=${transport}"]
      ])
      existingSecret = var.turn ? local.turn_secret : ""
      coturn = {
        enabled = var.turn
        service = { loadBalancerIP = join("", google_compute_address.turn[*].address), onePerProtocol = true }
      }
    }
  }
}

# What a plan of Terraform's would take away from an installation, in words.
# A setting that was forgotten looks just like one that was withdrawn, so only a person can tell them apart.

# What is tainted failed as it was made, and has never served.
def deleted($kind):
  .resource_changes[]?
  | select(.type == $kind and (.change.actions | index("delete")) and .action_reason != "replace_because_tainted")
  | .change.before;

def changed($output): .output_changes[$output]? | select(.actions == ["update"]);

{
  # The old load balancer would stay behind and hold the address, and nothing would record whose the homes are.
  refused: [
    (deleted("google_container_cluster") | "replace the cluster in \(.location)"),
    (changed("cluster") | select(.after.namespace and .after.namespace != .before.namespace)
      | "move the broker from the namespace \(.before.namespace) to \(.after.namespace)")
  ],
  to_confirm: [
    (changed("url") | "move the launcher from \(.before) to \(.after)"),
    (changed("sign_in") | (
      (select(.before.by != .after.by) | "sign users in by \(.after.by), and no longer by \(.before.by)"),
      (select(.before.users != [] and .after.users == []) | "drop the list of users: \(.before.users | join(" "))")
    )),
    (deleted("google_container_node_pool") | "delete the node pool \(.name), which ends its sessions"),
    (.resource_changes[]? | select(.type == "google_container_node_pool" and .change.actions == ["update"]) | .change
      | (.before.node_locations - .after.node_locations)[] as $zone
      | "take the node pool \(.before.name) out of \($zone), and so away from the homes there"),
    (deleted("google_dns_record_set") | "delete the DNS record \(.name) \(.type)"),
    (deleted("google_certificate_manager_certificate") | "delete the certificate of \(.description)"),
    (deleted("google_compute_security_policy") | "remove Cloud Armor"),
    (deleted("google_compute_address") | "remove TURN, and give up its address"),
    (deleted("google_service_account") | "delete the account \(.account_id), with the roles that it was given")
  ]
}

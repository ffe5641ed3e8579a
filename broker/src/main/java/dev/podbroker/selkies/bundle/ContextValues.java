package dev.podbroker.selkies.bundle;

import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Tier;
import dev.podbroker.selkies.template.Struct;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The value of {@code .} in a bundle's templates. */
final class ContextValues {

    private ContextValues() {}

    static Struct of(TemplateContext whole, Build build) {
        boolean sparse = build.isSparse();
        TemplateContext context = sparse ? sparse(whole) : whole;
        Surroundings around = context.surroundings();
        Tenant tenant = context.tenant();
        TemplateContext.Configuration chosen = context.configuration();
        return Struct.named("UserPodData")
                .with("Namespace", context.names().namespace())
                .with("ProjectID", around.projectId())
                .with("ClientID", around.clientId())
                .with("AppSpec", SpecValues.of(context.app()))
                .with("AppUserConfig", userConfig(context, sparse ? "" : tenant.user()))
                .with("AppMetadata", Map.of())
                .with("App", context.names().app())
                .with("ImageRepo", chosen.imageRepo())
                .with("ImageTag", chosen.imageTag())
                .with("NodeTier", SpecValues.tier(tier(context)))
                .with("Domain", around.domain())
                .with("User", tenant.user())
                .with("Username", tenant.username())
                .with("CookieValue", tenant.cookieValue())
                .with("ID", "id", tenant.id())
                .with("FullName", context.names().fullName())
                .with("ServiceName", context.names().service())
                .with("Resources", build.fileNames(Role.RESOURCE))
                .with("Patches", build.fileNames(Role.MERGE_PATCH))
                .with("JSONPatchesService", build.fileNames(Role.SERVICE_PATCH))
                .with("JSONPatchesVirtualService", build.fileNames(Role.VIRTUAL_SERVICE_PATCH))
                .with("JSONPatchesDeploy", build.fileNames(Role.WORKLOAD_PATCH))
                .with("JSONPatchesNamespace", build.fileNames(Role.NAMESPACE_PATCH))
                .with("JSONPatchesServiceAccount", build.fileNames(Role.ACCOUNT_PATCH))
                .with("JSONPatchesNetworkPolicy", List.of())
                .with("UserParams", chosen.userParams())
                .with("AppParams", chosen.appParams())
                .with("SysParams", around.sysParams())
                .with(
                        "NetworkPolicyData",
                        Struct.named("NetworkPolicyTemplateData")
                                .with("KubeDNSClusterIP", around.kubeDnsIp())
                                .with("AdditionalCIDRs", around.additionalCidrs())
                                .build())
                .with("Timestamp", context.timestamp())
                .with("Region", around.region())
                .with("Editable", tenant.editable())
                .with("PullSecrets", context.names().pullSecrets())
                .build();
    }

    /** What a user's apps share must not depend on which of them was launched last. */
    private static TemplateContext sparse(TemplateContext whole) {
        return new TemplateContext(
                whole.stage(),
                whole.app(),
                new TemplateContext.Naming("", "", whole.names().namespace(), "", List.of()),
                new Surroundings(whole.surroundings().projectId(), "", "", "", Map.of(), "", List.of(), List.of()),
                new Tenant(whole.tenant().user(), "", "", "", "", false, Choices.NONE, List.of()),
                new TemplateContext.Configuration("", "", "", Map.of(), Map.of()),
                whole.timestamp());
    }

    private static @Nullable Tier tier(TemplateContext context) {
        String name = context.configuration().tier();
        return name.isEmpty()
                ? null
                : context.app()
                        .tier(name)
                        .orElseThrow(() -> BundleException.refused("There is no tier named " + name + "."));
    }

    private static Struct userConfig(TemplateContext context, String user) {
        TemplateContext.Configuration chosen = context.configuration();
        return Struct.named("AppUserConfigSpec")
                .with("AppName", context.names().app())
                .with("User", user)
                .with("ImageRepo", chosen.imageRepo())
                .with("ImageTag", chosen.imageTag())
                .with("Tags", context.tenant().tags())
                .with("NodeTier", chosen.tier())
                .with("Params", chosen.userParams())
                .build();
    }
}

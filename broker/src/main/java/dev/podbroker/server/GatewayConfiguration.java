package dev.podbroker.server;

import static java.util.Objects.requireNonNull;

import dev.podbroker.audit.Audit;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Domains;
import dev.podbroker.facade.Facade;
import dev.podbroker.gateway.Entrances;
import dev.podbroker.gateway.Gateway;
import dev.podbroker.gateway.HandOff;
import dev.podbroker.gateway.Patience;
import dev.podbroker.identity.Admins;
import dev.podbroker.identity.Gate;
import dev.podbroker.identity.HeaderSignIn;
import dev.podbroker.identity.Passes;
import dev.podbroker.identity.PersonalTokens;
import dev.podbroker.identity.SignIn;
import dev.podbroker.identity.TokenSignIn;
import dev.podbroker.identity.User;
import dev.podbroker.identity.UserRecords;
import dev.podbroker.podapi.PodCalls;
import dev.podbroker.provider.IapSignIn;
import dev.podbroker.provider.OidcSignIn;
import dev.podbroker.quota.Quotas;
import dev.podbroker.selkies.BundleSessions;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.api.SelkiesApi;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Moves;
import dev.podbroker.session.SessionIndex;
import dev.podbroker.session.SessionViews;
import dev.podbroker.session.Shares;
import dev.podbroker.session.UserLimit;
import dev.podbroker.session.Wishes;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.usage.Budgets;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.info.ProjectInfoAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;

/** What the gateway role adds: sign-in, the relay, the API and the launcher. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration(
        exclude = {AopAutoConfiguration.class, ProjectInfoAutoConfiguration.class, TaskSchedulingAutoConfiguration.class
        })
@ComponentScan("dev.podbroker.web")
class GatewayConfiguration {
    private static final String TOKEN_USER = "you@localhost";

    /** Token sign-in has one user: the first admin. */
    @Bean
    Admins admins(BrokerSettings settings) {
        List<String> named = settings.admin().isEmpty() && settings.auth() == BrokerSettings.Auth.TOKEN
                ? List.of(TOKEN_USER)
                : settings.admin();
        return new Admins(
                named.stream()
                        .map(address -> User.parse(address)
                                .orElseThrow(() -> new SettingsException(
                                        "--admin must be a user's address, not '" + address + "'")))
                        .collect(Collectors.toCollection(LinkedHashSet::new)),
                Set.copyOf(settings.adminGroup()));
    }

    @Bean
    Passes passes(Backend backend, Clock clock) {
        return new Passes(backend.keys(), clock);
    }

    @Bean
    SignIn signIn(
            BrokerSettings settings, Admins admins, Backend backend, Passes passes, Addresses addresses, Clock clock) {
        return switch (requireNonNull(settings.auth())) {
            case TOKEN -> new TokenSignIn(admins.users().iterator().next(), backend.keys(), passes, addresses);
            case HEADER -> new HeaderSignIn(settings.header().secret(), clock);
            case OIDC -> new OidcSignIn(settings.oidc(), settings.signIn().cookieLifetime(), passes, addresses, clock);
            case IAP -> new IapSignIn(settings.iap(), clock);
        };
    }

    @Bean
    Gate gate(BrokerSettings settings, SignIn signIn, UserRecords users, Clock clock) {
        return new Gate(signIn, users, settings.signIn().allowedDomains(), clock);
    }

    @Bean
    PersonalTokens personalTokens(UserRecords users, Clock clock) {
        return new PersonalTokens(users, clock);
    }

    @Bean
    HandOff handOff(
            BrokerSettings settings,
            Addresses addresses,
            Domains domains,
            SessionIndex index,
            Shares shares,
            Passes passes) {
        return new HandOff(
                addresses,
                domains,
                new Entrances(index, shares),
                passes,
                settings.signIn().cookieLifetime());
    }

    @Bean
    Shares shares(Backend backend, Catalog catalog, SessionIndex index, Addresses addresses, Clock clock) {
        return new Shares(backend.store(), catalog, index, addresses.routing(), clock);
    }

    @Bean
    Moves moves(Backend backend, SessionIndex index, UserRecords users, Shares shares, Clock clock) {
        return new Moves(backend.store(), index, backend.instances(), users, shares, clock);
    }

    @Bean
    SessionViews sessionViews(Catalog catalog, SessionIndex index, Backend backend, Addresses addresses) {
        return new SessionViews(catalog, index, backend.instances(), addresses);
    }

    @Bean
    Wishes wishes(
            BrokerSettings settings,
            Backend backend,
            Catalog catalog,
            SessionIndex index,
            UserRecords users,
            Budgets budgets,
            Addresses addresses) {
        return new Wishes(
                backend.store(),
                catalog,
                index,
                users,
                new UserLimit(index, settings.limits()),
                budgets,
                addresses.routing());
    }

    @Bean
    PodPortLifecycle podPort(
            BrokerSettings settings,
            Backend backend,
            SessionIndex index,
            SessionViews views,
            Gateway gateway,
            Facade facade) {
        return new PodPortLifecycle(
                new InetSocketAddress(settings.bind(), settings.pods().api().port()),
                new PodCalls(backend, index, views, gateway::markInUse),
                facade);
    }

    @Bean
    Facade selkiesApi(
            SelkiesSettings settings,
            Backend backend,
            ObjectProvider<BundleSessions> bundles,
            Addresses addresses,
            Gate gate,
            Catalog catalog,
            Domains domains,
            SessionIndex index,
            SessionViews views,
            Wishes wishes,
            Quotas quotas,
            Audit audit) {
        return new SelkiesApi(new SelkiesApi.Parts(
                settings,
                backend,
                bundles.getIfAvailable(BundleSessions::none),
                addresses,
                gate,
                catalog,
                domains,
                index,
                views,
                wishes,
                quotas,
                audit));
    }

    /** {@link Roles} closes it, while the server's event loops still run. */
    @Bean(destroyMethod = "")
    Gateway gateway(
            BrokerSettings settings,
            Backend backend,
            Addresses addresses,
            Gate gate,
            HandOff handOff,
            Domains domains,
            Shares shares,
            Audit audit,
            UserRecords users,
            Catalog catalog,
            SessionIndex index,
            SessionViews views,
            Wishes wishes,
            Quotas quotas,
            Clock clock) {
        return Gateway.of(
                new Gateway.Parts(
                        backend, addresses, gate, handOff, users, catalog, domains, shares, audit, index, views, wishes,
                        quotas, clock),
                settings.header().cookies(),
                Patience.USUAL);
    }
}

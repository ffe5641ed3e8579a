package dev.podbroker.server;

import dev.podbroker.audit.Audit;
import dev.podbroker.banner.BannerCalls;
import dev.podbroker.banner.Billboard;
import dev.podbroker.channel.Channel;
import dev.podbroker.channel.Handler;
import dev.podbroker.editor.AppEditor;
import dev.podbroker.editor.EditorCalls;
import dev.podbroker.editor.Editors;
import dev.podbroker.editor.Manager;
import dev.podbroker.editor.Reviewer;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.preview.LiveRehearsal;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.BrokerSettings;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The app editor and the banner, which gateways show and the controller stores. */
@Configuration(proxyBeanMethods = false)
class EditorConfiguration {
    @Bean
    Editors editors(BrokerSettings settings, Addresses addresses) {
        return new Editors(settings.editor(), addresses.routing());
    }

    @Bean
    Reviewer reviewer(BrokerSettings settings, Backend backend, SelkiesSettings selkies, Addresses addresses) {
        // Without TURN, whose credentials a preview must not show.
        SessionObjects objects = new SessionObjects(settings.namespace(), settings.pods());
        return new Reviewer(
                new LiveRehearsal(backend.store(), objects, selkies, addresses.routing()),
                name -> backend.store()
                        .apps()
                        .get(name)
                        .flatMap(app -> Manager.of(app.metadata()))
                        .isPresent());
    }

    @Bean
    AppEditor appEditor(Editors editors, Reviewer reviewer, Backend backend, Audit audit) {
        return new AppEditor(editors, reviewer, backend.sources(), audit);
    }

    @Bean
    Handler<?, ?> appReading(AppEditor editor) {
        return EditorCalls.reading(editor);
    }

    @Bean
    Handler<?, ?> appCreating(AppEditor editor) {
        return EditorCalls.creating(editor);
    }

    @Bean
    Handler<?, ?> appReplacing(AppEditor editor) {
        return EditorCalls.replacing(editor);
    }

    @Bean
    EditorCalls editorCalls(Channel channel) {
        return new EditorCalls(channel);
    }

    @Bean
    Billboard billboard(Backend backend) {
        return backend.billboard();
    }

    @Bean
    Handler<?, ?> bannerPublishing(Billboard billboard) {
        return BannerCalls.publishing(billboard);
    }

    @Bean
    BannerCalls bannerCalls(Channel channel) {
        return new BannerCalls(channel);
    }
}

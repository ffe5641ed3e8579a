package dev.podbroker.gateway;

import java.util.List;

/** What the relay does to headers, in both directions. */
record HeaderRules(RequestHeaders request, ResponseHeaders response) {

    static HeaderRules protecting(List<String> proxyCookies) {
        ProtectedCookies cookies = new ProtectedCookies(proxyCookies);
        return new HeaderRules(new RequestHeaders(cookies), new ResponseHeaders(cookies));
    }
}

<?xml version="1.0" encoding="UTF-8"?>
<!-- Debian's own menu lists programs that this image does not have. -->
<openbox_menu xmlns="http://openbox.org/3.4/menu">
  <menu id="root-menu" label="Desktop">
    <item label="Terminal">
      <action name="Execute"><command>xterm</command></action>
    </item>
  </menu>
</openbox_menu>

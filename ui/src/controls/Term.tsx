import { Content, Portal, Root, Trigger } from "@radix-ui/react-tooltip";
import type { ReactNode } from "react";

/** A term of art that explains itself on hover or focus. */
export function Term({ help, children }: { help: string; children: ReactNode }) {
  return (
    <Root>
      <Trigger className="term">{children}</Trigger>
      <Portal>
        <Content className="tip" sideOffset={6} collisionPadding={8}>
          {help}
        </Content>
      </Portal>
    </Root>
  );
}

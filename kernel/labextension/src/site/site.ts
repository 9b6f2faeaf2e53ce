/** What the extension adds on a site that `pellucid site` wrote. JupyterLab never loads this. */

import type { JupyterFrontEnd } from "@jupyterlab/application";
import { PageConfig } from "@jupyterlab/coreutils";
import { NotebookPanel } from "@jupyterlab/notebook";
import { IKernelClient, IKernelSpecs } from "@jupyterlite/services";
import { PromiseDelegate } from "@lumino/coreutils";
import { DisposableDelegate } from "@lumino/disposable";

import logo from "../../../pellucid_kernel/logos/logo-svg.svg";
import type { Checker } from "../assist/checker";
import { workerChecker } from "./checker";
import { Drive } from "./drive";
import { BrowserKernel } from "./kernel";
import { LoadingBar } from "./loading";
import type { Assets } from "./messages";
import { Python, Stopped } from "./python";
import { saveAsItChanges } from "./saving";

export class Site {
  private readonly assets: Assets;
  private readonly drive: Drive;
  private readonly kernels = new Map<string, BrowserKernel>();
  private readonly kernelStarted = new PromiseDelegate<void>();

  constructor(
    private readonly app: JupyterFrontEnd,
    assets: Assets,
  ) {
    const at = (path: string) => new URL(PageConfig.getBaseUrl() + path, location.href).href;
    this.assets = { ...assets };
    for (const key of ["pyodide", "stdlib", "packages", "graphviz"] as const) this.assets[key] = at(assets[key]);
    this.drive = new Drive(app.serviceManager.contents);
  }

  async open(): Promise<void> {
    // The first kernel loads while JupyterLab does.
    const early = [this.startKernel()];
    const startPython = () => early.pop() ?? this.startKernel();
    const createNew = (_: unknown, context: Parameters<typeof saveAsItChanges>[0]) => {
      void saveAsItChanges(context);
      return new DisposableDelegate(() => {});
    };
    for (const factory of ["Notebook", "Editor"]) this.app.docRegistry.addWidgetExtension(factory, { createNew });

    const picture = `data:image/svg+xml,${encodeURIComponent(logo)}`;
    const names = { name: "pellucid", display_name: "Pellucid", language: "pellucid" };
    (await this.app.resolveRequiredService(IKernelSpecs)).register({
      spec: { ...names, argv: [], resources: { "logo-svg": picture } },
      create: async (options) => {
        const kernel = new BrowserKernel(options, startPython, () => this.isOutOfSight(options.id));
        this.kernels.set(kernel.id, kernel);
        kernel.disposed.connect(() => this.kernels.delete(kernel.id));
        return kernel;
      },
    });

    // JupyterLite's own interrupt never reaches a kernel.
    (await this.app.resolveRequiredService(IKernelClient)).interrupt = async (id) => this.kernels.get(id)?.interrupt();

    const wake = () => {
      for (const kernel of this.kernels.values()) kernel.wake();
    };
    this.app.shell.currentChanged?.connect(wake);
    void this.app.restored.then(wake);
  }

  /** It has a worker of its own, which leaves the processor to the first kernel until that has started. */
  checker(): Checker {
    return workerChecker(() => new Python("checker", this.assets, this.drive), this.kernelStarted.promise);
  }

  private isOutOfSight(kernel: string): boolean {
    const { shell } = this.app;
    const tabs = [...shell.widgets("main")].filter(
      (tab) => tab instanceof NotebookPanel && tab.sessionContext.session?.kernel?.id === kernel,
    );
    return tabs.length > 0 && !tabs.some((tab) => tab.isVisible || tab === shell.currentWidget);
  }

  private startKernel(): Python {
    const bar = new LoadingBar();
    const python = new Python("kernel", this.assets, this.drive, (fetched) => bar.show(fetched));
    python.ready
      .then(
        () => bar.finish(),
        (why) => (why instanceof Stopped ? bar.finish() : bar.fail(why)),
      )
      .then(() => this.kernelStarted.resolve());
    return python;
  }
}

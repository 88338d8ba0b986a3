import { Exhibit } from "./Exhibit";

export function DensityLesson() {
  return (
    <>
      <h1>Dense regions, and Auto</h1>
      <p class="lede">
        Your eye does not look for centres. It sees a group wherever points crowd together, and a border
        wherever they thin out. A method can do the same, and then a cluster may have any shape.
      </p>
      <Exhibit name="density">
        A point is <dfn>dense</dfn> if at least four others lie within reach of it. Dense points within reach
        of each other join up: there their discs touch. A cluster needs five dense points. The rest, in grey,
        are <dfn>noise</dfn>. <b>Move the slider.</b>
      </Exhibit>

      <h2>No one reach is right</h2>
      <p>
        Think of density as the height of a landscape, and of the reach as a falling sea level. With a short
        reach only the peaks are dry, as many small islands. As the water falls they grow and join, until all
        is one land. Stopping at one level is the method called <dfn>DBSCAN</dfn>. It needs no <var>k</var>,
        and it leaves strays out instead of forcing them into a cluster.
      </p>
      <p>
        Now try “Tight and loose”. By the time the loose group is whole, the two tight ones have joined. So{" "}
        <dfn>HDBSCAN</dfn> looks at every level, and keeps each island that lasts long, at whatever level it
        stands. A close relative, <dfn>density peaks</dfn>, lets each point climb to its peak, and keeps two
        peaks apart only if the <dfn>valley</dfn> between them is too deep to be chance.
      </p>

      <h2>How Auto chooses</h2>
      <p>
        No method is best for every table, and each has a score by which it always wins. So Auto runs several,
        with several values of <var>k</var>, and puts the same questions to them all.
      </p>
      <dl>
        <dt>Borders</dt>
        <dd>Does each border lie in a valley? One that runs through a crowd was made up.</dd>
        <dt>Insides</dt>
        <dd>Does a valley run through a cluster? Then it holds two groups.</dd>
        <dt>Simplicity</dt>
        <dd>
          Does a simpler method give the same clusters? Then that one wins, so round groups get k-means.
        </dd>
      </dl>
      <Exhibit name="auto">
        Auto’s choice, and two runners-up. Dark lines join near neighbours that a border parts: a border in a
        valley parts few or none. A runner-up with no lines has put two groups in one cluster.
      </Exhibit>
      <p>
        With “No groups”, every border runs through the crowd. Auto then checks whether overlapping ovals fit
        much better than one cloud. If not, it gives the split that comes back most often when the points are
        resampled, and says so. Such segments can be useful, but they are not a discovery.
      </p>

      <h2>When to use density</h2>
      <div class="balance">
        <section>
          <h3>Strengths</h3>
          <ul>
            <li>
              <b>Any shape.</b> Rings, curves and groups of very different sizes.
            </li>
            <li>
              <b>Finds its own number</b> of clusters.
            </li>
            <li>
              <b>Strays stay out,</b> and pull on nothing.
            </li>
          </ul>
        </section>
        <section>
          <h3>Limits</h3>
          <ul>
            <li>Groups that overlap have no valley between them, and come back as one.</li>
            <li>It takes many points to show a valley, and more with every column.</li>
            <li>A cluster has no centre that sums it up.</li>
          </ul>
        </section>
      </div>
    </>
  );
}
